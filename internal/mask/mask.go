// Package mask hides the literals in source text that may be secrets, so that the text can be shown and posted.
package mask

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// Secrets returns a copy of a configuration file in which each byte of a secret literal is an asterisk.
// Names, references, line breaks and all offsets stay as they are. The text need not be valid.
func Secrets(text []byte, isJSON bool) []byte {
	scan := scanNative
	if isJSON {
		scan = scanJSON
	}
	literals := scan(text)
	sensitive := map[string]bool{}
	for _, l := range literals {
		if len(l.path) == 3 && (l.path[2] == "sensitive" || l.path[2] == "ephemeral") && string(text[l.start:l.end]) == "true" {
			sensitive[l.path[0]+"."+l.path[1]] = true
		}
	}
	masked := bytes.Clone(text)
	for _, l := range literals {
		if l.keyword || (!l.unknown && !secret(l.path, sensitive)) {
			continue
		}
		hide(masked[l.start:l.end])
	}
	for _, match := range urlPassword.FindAllSubmatchIndex(text, -1) {
		hide(masked[match[2]:match[3]])
	}
	for _, match := range commentedOut.FindAllSubmatchIndex(text, -1) {
		if SecretName(string(text[match[2]:match[3]])) {
			hide(masked[match[4]:match[5]])
		}
	}
	return masked
}

func hide(text []byte) {
	for i, c := range text {
		if c != '\n' && c != '\r' {
			text[i] = '*'
		}
	}
}

var (
	// urlPassword is the password in https://user:password@host, unless it is a reference.
	urlPassword = regexp.MustCompile(`://[^\s/:@"]*:([^\s/@"{]+)@`)
	// commentedOut is an argument in a comment, which is where old secrets tend to stay.
	commentedOut = regexp.MustCompile(`(?:#|//|/\*)[ \t]*([\w-]+)[ \t]*=[ \t]*"([^"\n]*)"`)
)

// literal is the text of a string or number, or a keyword, with the block types, labels and keys that lead to it.
type literal struct {
	path       []string
	start, end int
	keyword    bool
	// unknown is true where a syntax error hides what the literal belongs to.
	unknown bool
}

func secret(path []string, sensitive map[string]bool) bool {
	if len(path) == 0 {
		return false
	}
	switch path[0] {
	case "provider":
		setting := slices.DeleteFunc(slices.Clone(path[min(len(path), 2):]), func(name string) bool { return name == "dynamic" || name == "content" })
		// The keys of for_each name instances, but the values under them end up in arguments.
		name := strings.Join(setting, ".")
		if len(setting) > 1 && setting[0] == "for_each" {
			name = setting[len(setting)-1]
		}
		return len(path) > 2 && name != "version" && (name != "for_each" || len(setting) > 1) && !Shown(path[1], name)
	case "variable", "output":
		if len(path) > 2 && (path[2] == "default" || path[2] == "value") && (SecretName(path[1]) || sensitive[path[0]+"."+path[1]]) {
			return true
		}
		path = path[min(len(path), 2):]
	case "module", "check":
		path = path[min(len(path), 2):]
	case "resource", "data", "ephemeral", "action":
		// A resource such as aws_secretsmanager_secret_version or random_password is no secret for its type alone.
		path = path[min(len(path), 3):]
	}
	return slices.ContainsFunc(path, SecretName)
}

var (
	secretWord = regexp.MustCompile(`(?i)passw|passphrase|secret|token|credential|conn_str|connection_?string|keys?($|[^a-z])|(^|[^a-z])(pwd|pass|psk)($|[^a-z])`)
	// aboutSecret ends the name of a setting that describes a secret without holding it.
	aboutSecret = regexp.MustCompile(`(?i)_(permissions|arns?|type|algorithm|size|spec|usage|length)$`)
)

// SecretName reports whether an argument, key or variable is named like a password, secret, token or key.
func SecretName(name string) bool {
	return secretWord.MatchString(name) && !aboutSecret.MatchString(name)
}

// shown lists the provider settings whose values may be displayed; the empty name stands for every provider.
// Providers do not mark even their tokens as sensitive, and a URL can hold a password, so all else is hidden.
var shown = map[string][]string{
	"":           {"alias", "region", "location", "zone", "project", "profile", "namespace"},
	"aws":        {"assume_role.role_arn", "assume_role_with_web_identity.role_arn", "allowed_account_ids"},
	"google":     {"billing_project", "impersonate_service_account"},
	"azurerm":    {"subscription_id", "tenant_id", "environment"},
	"kubernetes": {"config_context"},
	"helm":       {"kubernetes.config_context"},
}

// Shown reports whether the value of a provider's setting, such as assume_role.role_arn of aws, may be displayed.
func Shown(provider, setting string) bool { return slices.Contains(Settings(provider), setting) }

// Settings returns the settings of a provider whose values may be displayed.
func Settings(provider string) []string {
	return slices.Concat(shown[""], shown[strings.TrimSuffix(provider, "-beta")])
}
