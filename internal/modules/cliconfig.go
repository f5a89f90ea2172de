package modules

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bgentry/go-netrc/netrc"
	"github.com/hashicorp/hcl"
	svchost "github.com/hashicorp/terraform-svchost"
	"github.com/hashicorp/terraform-svchost/auth"

	"github.com/tfknot/tfknot/internal/workspace"
)

// cliConfig is what the engines' environment and CLI configuration say about registries.
type cliConfig struct {
	tokens map[svchost.Hostname]string
	// services replace discovery.
	services map[svchost.Hostname]map[string]any
	// helper is the name of a credentials helper, if there is one. It is looked for below folders.
	helper     string
	helperArgs []string
	folders    []string
}

// cliFile is written in the first version of HCL, or in JSON.
type cliFile struct {
	Credentials map[string]map[string]any `hcl:"credentials"`
	Hosts       map[string]*struct {
		Services map[string]any `hcl:"services"`
	} `hcl:"host"`
	Helpers map[string]*struct {
		Args []string `hcl:"args"`
	} `hcl:"credentials_helper"`
}

// readCLIConfig reads the files of both engines, since tfknot may have had to guess which is in use. The first to speak wins.
func readCLIConfig(environ []string, tofu bool) (*cliConfig, error) {
	c := &cliConfig{tokens: map[svchost.Hostname]string{}, services: map[svchost.Hostname]map[string]any{}}
	for _, pair := range slices.Backward(environ) {
		if rest, found := strings.CutPrefix(pair, "TF_TOKEN_"); found {
			name, token, _ := strings.Cut(rest, "=")
			keepFirst(c.tokens, strings.NewReplacer("__", "-", "_", ".").Replace(name), token)
		}
	}
	maps.DeleteFunc(c.tokens, func(_ svchost.Hostname, token string) bool { return token == "" }) // as CI sets a secret that it withholds
	var files []string
	files, c.folders = cliFiles(environ, tofu)
	for _, path := range files {
		text, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the CLI configuration %s: %s", filepath.Base(path), workspace.Cause(err))
		}
		var file cliFile
		if hcl.Unmarshal(text, &file) != nil { // the error could quote a token
			return nil, fmt.Errorf("the CLI configuration %s has a syntax error", filepath.Base(path))
		}
		c.add(file)
	}
	return c, nil
}

// cliFiles returns the files that may hold configuration, and the engines' own folders.
func cliFiles(environ []string, tofu bool) (files, folders []string) {
	if home := getenv(environ, "HOME"); home != "" && runtime.GOOS != "windows" {
		files, folders = []string{filepath.Join(home, ".terraformrc"), filepath.Join(home, ".tofurc")}, []string{filepath.Join(home, ".terraform.d")}
	} else if data := getenv(environ, "APPDATA"); data != "" {
		files, folders = []string{filepath.Join(data, "terraform.rc"), filepath.Join(data, "tofu.rc")}, []string{filepath.Join(data, "terraform.d")}
	}
	if tofu {
		slices.Reverse(files)
	}
	if xdg := getenv(environ, "XDG_CONFIG_HOME"); xdg != "" {
		files, folders = append(files, filepath.Join(xdg, "opentofu", "tofurc")), append(folders, filepath.Join(xdg, "opentofu"))
	}
	if named := cmp.Or(getenv(environ, "TF_CLI_CONFIG_FILE"), getenv(environ, "TERRAFORM_CONFIG")); named != "" {
		return append([]string{named}, matches(folders, "credentials.tfrc.json")...), folders
	}
	// The engines read a folder's files after the main one, in order of name, and the last to speak wins.
	var later []string
	for _, dir := range folders {
		found := slices.Sorted(slices.Values(matches([]string{dir}, "*.tfrc", "*.tfrc.json")))
		slices.Reverse(found)
		later = append(later, found...)
	}
	return append(later, files...), folders
}

func matches(folders []string, patterns ...string) (paths []string) {
	for _, dir := range folders {
		for _, pattern := range patterns {
			found, _ := fs.Glob(os.DirFS(dir), pattern) // a bad pattern matches nothing
			for _, name := range found {
				paths = append(paths, filepath.Join(dir, name))
			}
		}
	}
	return paths
}

func (c *cliConfig) add(file cliFile) {
	for name, block := range file.Credentials {
		if token, ok := block["token"].(string); ok {
			keepFirst(c.tokens, name, token)
		}
	}
	for name, block := range file.Hosts {
		keepFirst(c.services, name, block.Services)
	}
	for name, block := range file.Helpers { // the engines allow one
		if c.helper == "" {
			c.helper, c.helperArgs = name, block.Args
		}
	}
}

func keepFirst[V any](byHost map[svchost.Hostname]V, name string, value V) {
	host, err := svchost.ForComparison(svchost.ForDisplay(name))
	if _, taken := byHost[host]; err == nil && !taken {
		byHost[host] = value
	}
}

// addresses returns those of the registries that the user has named, and of their services.
func (c *cliConfig) addresses() (found []*url.URL) {
	for host := range c.tokens {
		found = append(found, &url.URL{Scheme: "https", Host: host.String()})
	}
	for host, services := range c.services {
		found = append(found, &url.URL{Scheme: "https", Host: host.String()})
		text, _ := services[modulesService].(string)
		if u, err := url.Parse(text); err == nil && u.Host != "" {
			found = append(found, u)
		}
	}
	return found
}

// token returns a host's token, or nothing if it has none. After an error the host can still be asked without one.
func (c *cliConfig) token(host svchost.Hostname) (string, error) {
	program := "terraform-credentials-" + c.helper
	if token, found := c.tokens[host]; found || c.helper == "" {
		return strings.TrimSpace(token), nil
	}
	installed := matches(c.folders, "plugins/"+program+"*", "plugins/"+runtime.GOOS+"_"+runtime.GOARCH+"/"+program+"*")
	if len(installed) == 0 || !filepath.IsAbs(installed[0]) {
		return "", nil // the engines go on without it too
	}
	credentials, err := auth.HelperProgramCredentialsSource(installed[0], c.helperArgs...).ForHost(host)
	switch {
	case err != nil: // which quotes whatever the helper wrote
		return "", fmt.Errorf("%s failed to give a token for %s", program, host.ForDisplay())
	case credentials == nil:
		return "", nil
	default:
		return credentials.Token(), nil
	}
}

// netrcLogin returns a host's entry in the user's .netrc, one with the port first. A default entry would go to any host, so it does not count.
func netrcLogin(environ []string, u *url.URL) (login, password string, found bool) {
	path := getenv(environ, "NETRC")
	if home := getenv(environ, "HOME"); path == "" && home != "" {
		path = filepath.Join(home, ".netrc")
	}
	for _, host := range []string{u.Host, u.Hostname()} {
		if machine, err := netrc.FindMachine(path, host); err == nil && machine != nil && !machine.IsDefault() {
			return machine.Login, machine.Password, true
		}
	}
	return "", "", false
}
