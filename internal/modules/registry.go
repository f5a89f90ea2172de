package modules

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"

	svchost "github.com/hashicorp/terraform-svchost"
	"github.com/hashicorp/terraform-svchost/disco"

	"github.com/tfknot/tfknot/internal/workspace"
)

const modulesService = "modules.v1"

// registry is a host that speaks the module registry protocol. Its methods take a nil receiver for no registry.
type registry struct {
	host  svchost.Hostname
	token string
	// tokenless may say why there is no token.
	tokenless error
	// service is nil until it has been discovered. configured is true if the user's CLI configuration gave it.
	service    *url.URL
	configured bool
}

// serves reports whether an address lies under the registry's service.
func (r *registry) serves(u *url.URL) bool {
	return r != nil && r.service != nil && u.Scheme == r.service.Scheme && strings.EqualFold(u.Host, r.service.Host) &&
		strings.HasPrefix(path.Clean(u.Path)+"/", strings.TrimSuffix(r.service.Path, "/")+"/")
}

// configuredAt reports whether the user has said that the registry is at an address.
func (r *registry) configuredAt(u *url.URL) bool { return r.serves(u) && r.configured }

// trusts reports whether an address gets the registry's token. Only the user's own word sends it over plain HTTP.
func (r *registry) trusts(u *url.URL) bool {
	if r == nil || r.token == "" {
		return false
	}
	isOwn := r.serves(u) || strings.EqualFold(u.Host, string(r.host))
	return (isOwn && u.Scheme == "https") || r.configuredAt(u)
}

// nameFor returns what the user calls the host of an address.
func (r *registry) nameFor(u *url.URL) string {
	if r.serves(u) {
		return r.host.ForDisplay()
	}
	return u.Host
}

// connect finds a registry's token and service. home is the engine's own registry, and so tells which engine is meant.
func (s *Store) connect(src source, home string) (*registry, error) {
	host := src.module.Host
	return workspace.Ask(&s.registries, fmt.Sprintln(host, home, src.terragrunt), func(string) (*registry, error) {
		own := &url.URL{Scheme: "https", Host: host.String()}
		if err := s.network.allow(own); err != nil {
			return nil, err
		}
		readConfig := func(tofu bool) (*cliConfig, error) { return readCLIConfig(s.opts.Environ, tofu) }
		settings, err := workspace.Ask(&s.settings, strings.Contains(home, "opentofu"), readConfig)
		if err != nil {
			return nil, err
		}
		r := &registry{host: host}
		if r.token, r.tokenless = settings.token(host); r.token == "" && r.tokenless == nil && src.terragrunt {
			r.token, r.tokenless = s.terragruntToken(own)
		}
		services, attempts := disco.New(), &discovery{guard: guard{s, r}}
		services.Transport = attempts
		if forced, found := settings.services[host]; found {
			services.ForceHostServices(host, forced)
			r.configured = true
		}
		return r, s.network.visit(own, host.ForDisplay(), func() error {
			if r.service, err = services.DiscoverServiceURL(host, modulesService); err != nil {
				return r.advise(cmp.Or(attempts.failure, fmt.Errorf("%s is not a module registry: %w", host.ForDisplay(), err)))
			}
			return nil
		})
	})
}

// discovery keeps the cause of a failure, which package disco drops when it gives up.
type discovery struct {
	guard
	failure error
}

func (d *discovery) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := d.guard.RoundTrip(request)
	switch {
	case err != nil && request.Context().Err() != nil:
		err = stall(request.URL.Host + " did not answer in time")
	case err == nil && response.StatusCode >= http.StatusBadRequest && response.StatusCode != http.StatusNotFound:
		_ = response.Body.Close() // it was only read
		response, err = nil, statusError{request.URL.Host, response.StatusCode}
	}
	d.failure = err
	return response, err
}

// advise adds to a registry's refusal what to do about it.
func (r *registry) advise(err error) error {
	status, _ := errors.AsType[statusError](err)
	variable := "TF_TOKEN_" + strings.NewReplacer(".", "_", "-", "__").Replace(r.host.String())
	switch refused := status.code == http.StatusUnauthorized || status.code == http.StatusForbidden; {
	case r.tokenless != nil && (refused || status.code == http.StatusNotFound):
		return fmt.Errorf("%w; %w", err, r.tokenless)
	case refused && r.token == "":
		return fmt.Errorf("%w; give it a token in %s", err, variable)
	case refused:
		return fmt.Errorf("%w; it does not accept your token", err)
	case status.code == http.StatusNotFound:
		return fmt.Errorf("%w; it has no such module, or hides it from you", err)
	default:
		return err
	}
}

// askRegistry reads one of a module's addresses in its registry.
func (s *Store) askRegistry(src source, home string, steps ...string) (*registry, page, error) {
	r, err := s.connect(src, home)
	if err != nil {
		return nil, page{}, err
	}
	p, err := guard{s, r}.read(r.service.JoinPath(src.module.ForRegistryProtocol()).JoinPath(steps...), src.name())
	return r, p, r.advise(err)
}

// moduleKey is the same for every spelling of a registry's module.
func (src source) moduleKey() string { return strings.ToLower(src.module.String()) }

// choose returns the version of a registry's module that a constraint asks for, as the registry lists it.
// The versions that the registry last listed stand for it, unless it may be asked and could have a better one.
// They also do if it is down, and outage then says how.
func (s *Store) choose(src source, constraint, home string) (chosen string, outage, err error) {
	wanted, err := parseConstraint(constraint)
	if err != nil {
		return "", nil, err
	}
	listed, _ := read[[]string](s.cache, src.moduleKey())
	if chosen = wanted.choose(listed); !s.opts.Fetch || (chosen != "" && wanted.exact()) {
		return chosen, nil, nil
	}
	listed, err = workspace.Ask(&s.lists, fmt.Sprintln(src.moduleKey(), src.terragrunt), func(string) ([]string, error) {
		return s.listVersions(src, src.moduleKey(), home)
	})
	switch {
	case err != nil && chosen != "" && isOutage(err):
		return chosen, err, nil
	case err != nil:
		return "", nil, err
	}
	if chosen = wanted.choose(listed); chosen == "" {
		return "", nil, fmt.Errorf("%s has %s", src.module.Host.ForDisplay(), wanted.missing(listed))
	}
	return chosen, nil, nil
}

// isOutage reports whether a registry gave no answer, as against saying no or not being allowed.
func isOutage(err error) bool {
	if status, answered := errors.AsType[statusError](err); answered {
		return status.code >= http.StatusInternalServerError || status.code == http.StatusTooManyRequests || status.code == http.StatusRequestTimeout
	}
	return !isRefusal(err)
}

// release finds the package of one version of a registry's module.
func (s *Store) release(src source, version, home string) (entry, error) {
	return workspace.Ask(&s.entries, src.moduleKey()+"\n"+version, func(key string) (entry, error) {
		return s.remember(key, func(entry) (entry, error) { return s.locate(src, version, home) })
	})
}

func (s *Store) listVersions(src source, key, home string) (versions []string, err error) {
	_, p, err := s.askRegistry(src, home, "versions")
	if err != nil {
		return nil, err
	}
	var list struct {
		Modules []struct{ Versions []struct{ Version string } }
	}
	if json.Unmarshal(p.body, &list) != nil || len(list.Modules) == 0 {
		return nil, errors.New(src.module.Host.ForDisplay() + " answered with no list of versions")
	}
	for _, v := range list.Modules[0].Versions { // any others are its dependencies
		versions = append(versions, v.Version)
	}
	return versions, s.cache.write(key, versions)
}

// locate asks a registry where a version is, and fetches it from there.
func (s *Store) locate(src source, version, home string) (entry, error) {
	r, p, err := s.askRegistry(src, home, plainVersion(version), "download")
	if status, _ := errors.AsType[statusError](err); status.code == http.StatusNotFound && plainVersion(version) != version {
		r, p, err = s.askRegistry(src, home, version, "download") // as Terragrunt asks
	}
	if err != nil {
		return entry{}, err
	}
	var body struct {
		Location string `json:"location"`
		// Private is true if the download needs the registry's token too. If it is given at all, the location is the package itself.
		Private *bool `json:"use_registry_credentials"`
	}
	_ = json.Unmarshal(p.body, &body) // Terraform's registry sends a header instead
	if body.Private == nil || !*body.Private {
		anonymous := *r
		anonymous.token, r = "", &anonymous
	}
	p.namesPackage = body.Private != nil
	e, err := s.follow(src, p, cmp.Or(body.Location, p.header.Get("X-Terraform-Get")), r, 0)
	e.Final = true
	return e, err
}
