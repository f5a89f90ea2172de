package catalog

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Address is a computed attribute whose value follows from the configuration.
//
// In its Format, {a} is an argument or another address, {a=x} an argument with a default, {a>b} the attribute b of the
// resource that the argument names, and {@a} something Ambient. A dot leads into a nested block.
// A format that is one argument alone only repeats it.
type Address struct {
	Type, Attribute, Format string
	exception, doubt        string
}

// Placeholder matches what stands between braces in a format.
var Placeholder = regexp.MustCompile(`\{[^}]+\}`)

func address(resourceType, attribute, format string) Address {
	return Address{Type: resourceType, Attribute: attribute, Format: format}
}

func id(resourceType, format string) Address { return address(resourceType, "id", format) }

// unless names an argument that, when it is set, changes the address in a way that its format does not give.
func (a Address) unless(argument string) Address {
	a.exception = argument
	return a
}

// doubted says why the address may differ from its format after all.
func (a Address) doubted(why string) Address {
	a.doubt = why
	return a
}

func allAddresses() []Address {
	return slices.Concat(awsAddresses, azureAddresses, googleAddresses, kubernetesAddresses, otherAddresses)
}

var addresses = sync.OnceValue(func() map[string]Address {
	byName := map[string]Address{}
	for _, a := range allAddresses() {
		byName[a.Type+"."+a.Attribute] = a
	}
	return byName
})

// Format returns how a computed attribute follows from the configuration, and any argument with which it does not.
func Format(resourceType, attribute string) (format, unless string) {
	a := addresses()[resourceType+"."+attribute]
	return a.Format, a.exception
}

// Doubt says why an attribute's format is not sure, or nothing.
func Doubt(resourceType, attribute string) string {
	return addresses()[resourceType+"."+attribute].doubt
}

// IsHostName reports whether an attribute repeats its argument only where that is a whole host name in lower case.
func IsHostName(resourceType, attribute string) bool {
	return resourceType == "aws_route53_record" && (attribute == "fqdn" || attribute == "name")
}

// Ambient is something that a provider configuration knows of where it works.
type Ambient struct {
	Name string
	// Argument sets it for one resource, and Setting for a configuration. Either may be empty.
	Argument, Setting string
	// Data is the type of a data source that gives it, in any of Attributes. The first has been there since
	// the provider's version Since, and the second before.
	Data       string
	Attributes []string
	Since      string
}

// Ambients are all that a format can name.
var Ambients = []Ambient{
	{Name: "account", Data: "aws_caller_identity", Attributes: []string{"account_id", "id"}},
	{Name: "partition", Data: "aws_partition", Attributes: []string{"partition", "id"}},
	{Name: "domain", Data: "aws_partition", Attributes: []string{"dns_suffix"}},
	{Name: "region", Argument: "region", Data: "aws_region", Attributes: []string{"region", "name", "id"}, Since: "6.0.0"},
	{Name: "subscription", Data: "azurerm_client_config", Attributes: []string{"subscription_id"}},
	{Name: "project", Argument: "project", Setting: "project"},
}

// Usual gives the value that something ambient has in every region but those that Unusual matches.
var Usual = map[string]string{"partition": "aws", "domain": "amazonaws.com"}

// Unusual matches the regions and environments of the clouds that spell addresses otherwise.
var Unusual = regexp.MustCompile(`(?i)^(us-gov|us-iso|eu-iso|eusc-|cn-|china|usgovernment)`)

// NameArguments returns the arguments by which others can name an object of a type.
func NameArguments(resourceType string) []string {
	names := []string{"name", "metadata.name"}
	for _, attribute := range []string{"id", "arn", "email"} {
		format, _ := Format(resourceType, attribute)
		if all := Placeholder.FindAllString(format, -1); len(all) > 0 {
			names = append(names, strings.Trim(all[len(all)-1], "{}"))
		}
	}
	return names
}

// AmbientNamed returns one of Ambients, which must have the name.
func AmbientNamed(name string) Ambient {
	return Ambients[slices.IndexFunc(Ambients, func(a Ambient) bool { return a.Name == name })]
}

// IsAmbient reports whether a type of data source gives one of the Ambients, and so looks up no object.
func IsAmbient(dataType string) bool {
	return slices.ContainsFunc(Ambients, func(a Ambient) bool { return a.Data == dataType })
}
