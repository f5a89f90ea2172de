package mask

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/tfknot/tfknot/internal/lazy"
)

// The strings and comments of a file are searched in a copy of it, where these stand for all else.
const (
	code          = 0
	interpolation = 1
)

// form is one way of writing a secret inside a script, a document or an address.
// Its last group is the secret. If it has two, the first is a name, which must be a secret's.
type form = *regexp.Regexp

var forms = sync.OnceValue(func() (all []form) {
	const (
		name  = `([A-Za-z_][\w.-]*)`
		quote = `\\?["']`
		// A value is quoted, or ends where a shell, a query or a connection string would end it.
		value = `(\\"[^"\x00\n]*\\"|"[^"\x00\n]*"|'[^'\x00\n]*'|(?:[^\s"';&\\\x00]|\\[^\sn"'\x00])+)`
		// tools take a password after -p.
		tools = `\b(?:sshpass|(?:docker|podman|az|oc|cf|helm registry) login|mongo\w*)\b[^\n\x00|;&]*? -p ?`
	)
	for _, pattern := range []string{
		name + `[ \t]*=[ \t]*` + value, // a variable, a flag, a query, a connection string
		`[?&;](?i:sig|signature|x-amz-signature|key|code)=` + value,
		`[\s\x00]--?` + name + `[ \t]+` + value,
		name + `(?:` + quote + `[ \t]*:[ \t]*|:[ \t]+)(?:(?i:bearer|basic|token) )?` + value, // JSON, YAML, a header
		name + `:[ \t]+([^\s"'{\[|>\x00][^\n"'\\\x00]*)`,                                     // YAML's plain values have spaces
		`(?i:name|key)` + `(?:` + quote + `)?: *(?:` + quote + `)?` + name + `[\\"',\s]+(?i:value)(?:` + quote + `)?: *` + value,
		`\b(?:Bearer|Basic) +([\w.~+/=-]*[\d=][\w.~+/=-]*|[\w.~+/=-]{20,})`,
		`://[^\s/:@"\x00]*:([^\s/"\x00]+)@`,
		`https?://([\w-]{16,})@`,
		`\w:([^\s:\x00]+)@(?:tcp|unix)\(`,
		`\bcurl\b[^\n\x00|;]*? (?:-u|--user)[ =]?(?:` + quote + `)?[^\s:\x00]*:` + value,
		tools + value,
		`\b(?:mysql\w*|mariadb)\b[^\n\x00|;&]*? -p` + value,
		`\b(?:redis-cli\b[^\n\x00|;&]*? -a|sqlcmd\b[^\n\x00|;&]*? -P) ` + value,
		`(?i:identified by|with password) ('[^'\x00\n]*')`,
		`\bsensitive\(\\"([^"\x00]*)\\"`, // in JSON
		`BEGIN [A-Z ]*PRIVATE KEY-----([^\x00]*?)(?:-----END|\x00|$)`,
		`\b(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|[sr]k_live_|hv[sb]\.|AKIA|ASIA|AIza|eyJ)([\w.-]{16,})`,
		`hooks\.slack\.com/services/([\w/]+)`,
	} {
		all = append(all, regexp.MustCompile(pattern))
	}
	return all
})

// hideInside masks the secrets that stand in the midst of other text. words is the copy that is searched.
func hideInside(masked, words []byte) {
	for _, f := range forms() {
		for from := 0; from < len(words); {
			match := f.FindSubmatchIndex(words[from:])
			if match == nil {
				break
			}
			start, end := from+match[len(match)-2], from+match[len(match)-1]
			if named := len(match) > 4; named && !secretInText(string(words[from+match[2]:from+match[3]])) {
				from = start // its value may hold another, as in ARGS="--token=x"
				continue
			}
			hideValue(masked[start:end], words[start:end])
			from += match[1]
		}
	}
}

// secretInText is SecretName where a bare "key" is most often a tag's or a file's.
func secretInText(name string) bool { return !strings.EqualFold(name, "key") && SecretName(name) }

var (
	quoteMarks = lazy.Regexp(`^(\\?["']|(?i:bearer|basic|token) )`)
	// indirect is a shell's variable or command, or the next flag.
	indirect = lazy.Regexp(`^(\$+[A-Za-z_({]|--[a-z]|[{\[|>]$)`)
)

// hideValue masks a value but for its quotes and references.
func hideValue(masked, value []byte) {
	opening := quoteMarks().Find(value)
	inner := bytes.TrimSuffix(value[len(opening):], opening)
	if plainText().Match(inner) || indirect().Match(inner) && string(opening) != "'" {
		return
	}
	for i, c := range inner {
		if c != interpolation && c != '\n' && c != '\r' {
			masked[len(opening)+i] = '*'
		}
	}
}
