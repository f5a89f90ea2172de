package mask

import (
	"slices"
	"strings"

	"github.com/tfknot/tfknot/internal/lazy"
)

var (
	// nameWord is one word of a name in any style: snake_case, kebab-case, camelCase, or a path.
	nameWord = lazy.Regexp(`[A-Z]+[a-z]*|[a-z]+`)
	// secretWord is matched against a name's words, in lower case and each between underscores.
	secretWord = lazy.Regexp(`passw|passphrase|secret|token|credential|conn(ection)?_?str|keys?_|_(pwd|pw|pass|psk|creds|dsn|sas|pat)_|_(authorization|auth|cookie)_$|^_(set_)?sensitive_|^_secure_(env|value|string)`)
	// plainPhrase has one of those words in another sense.
	plainPhrase = lazy.Regexp(`_((hash|range|sort|partition|public|kms|kms_master|s|tag|label|object|state|topology|cache)_keys?(_ids?)?|key_(vault|ring|pair|ids?)|pass_(through|role|host)|secrets?_?manager)_`)
	// aboutSecret are the last words of settings that describe a secret without holding it.
	aboutSecret = strings.Fields(`permissions arn arns type types algorithm size spec usage length opts options policy policies name names
		ttl validity expiry expiration lifetime duration days seconds period version format file path prefix enabled mode method methods
		scopes bits count description stdin cidrs uses`)
)

// SecretName reports whether an argument, key or variable is named like a password, secret, token or key.
func SecretName(name string) bool {
	words := nameWord().FindAllString(name, -1)
	if len(words) == 0 || slices.Contains(aboutSecret, strings.ToLower(words[len(words)-1])) {
		return false
	}
	joined := "_" + strings.ToLower(strings.Join(words, "_")) + "_"
	return strings.Contains(joined, "access_key") || secretWord().MatchString(plainPhrase().ReplaceAllString(joined, "_other_"))
}

// plainText is what is no secret under any name: a scheme, a separator, an ARN, or a common choice.
var plainText = lazy.Regexp(`^(?:[a-z][a-z0-9+]*://|\W{0,2}|\\n|arn:[\w:/*+=,.@-]*|(?i:(?:bearer|basic|token) |true|false|null|none|enabled|disabled|required|optional)|AWS_IAM|CUSTOM|JWT|COGNITO_USER_POOLS)$`)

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

// isShown reports whether the value of a provider's setting, such as assume_role.role_arn of aws, may be displayed.
func isShown(provider, setting string) bool { return slices.Contains(Settings(provider), setting) }

// Settings returns the settings of a provider whose values may be displayed.
func Settings(provider string) []string {
	return slices.Concat(shown[""], shown[strings.TrimSuffix(provider, "-beta")])
}
