package catalog

import (
	"strings"
	"sync"
)

// The texts that fixes write of their own accord.
const (
	Wildcard      = "*"
	PrincipalTest = "ArnEquals"
	PrincipalKey  = "aws:PrincipalArn"
)

// IsWording reports whether a text is one that fixes build values from: what stands between the placeholders of
// a format, or the value that an argument is always given.
func IsWording(text string) bool { return wording()[text] }

var wording = sync.OnceValue(func() map[string]bool {
	all := map[string]bool{}
	add := func(formats ...string) {
		for _, format := range formats {
			for _, piece := range Placeholder.Split(format, -1) {
				all[strings.Trim(piece, `"`)] = true
			}
			for _, placeholder := range Placeholder.FindAllString(format, -1) {
				_, fallback, _ := strings.Cut(strings.TrimSuffix(placeholder, "}"), "=")
				all[fallback] = true
			}
		}
	}
	add(Wildcard, PrincipalTest, PrincipalKey, ":root", "self")
	for _, value := range Usual {
		add(value)
	}
	for _, a := range allAddresses() {
		add(a.Format)
	}
	for _, form := range where(func(*Form) bool { return true }) {
		add(form.Import)
		for _, field := range form.Fixed {
			add(field.Value)
		}
	}
	return all
})
