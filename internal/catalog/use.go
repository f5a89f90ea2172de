package catalog

import (
	"regexp"
	"slices"
	"strings"
)

// Use says whether an object must exist by the time that another names it.
type Use int

// The uses, from the least to the most binding.
const (
	// Text is a name that nothing looks up when the object that holds it is created.
	Text Use = iota
	Unknown
	// Need is a name that is refused while there is no such object.
	Need
)

// Mention is one place where an object names another.
type Mention struct {
	// Type is the type of the object that names, and Path the argument, with the keys of any object in it.
	// Data is true for a data source.
	Type string
	Path []string
	Data bool
	// Whole is true when the name is all of the value there, and not a part of some text.
	Whole bool
	// Target and Attribute are the type of the other object, and what is read of it.
	Target, Attribute string
}

// Use says whether the object that is named must exist first.
func (m Mention) Use() Use {
	path := strings.Join(m.Path, ".")
	if path == "metadata.namespace" && m.Attribute == path && !m.Data && provider(m.Target) == "kubernetes" {
		return Text // it needs the namespace, and not a neighbour in it
	}
	if i := slices.IndexFunc(uses, func(r useRow) bool { return r.covers(m.Type, path) }); i >= 0 && !m.Data {
		return uses[i].use
	}
	switch {
	case IsPolicyDocument(m.Type) || (IsPolicy(m.Path[0]) && !m.namesPolicy()):
		return m.inPolicy()
	case m.Data:
		return Need // it looks the object up
	case m.isOwnName(path):
		return Text
	case m.Whole && SchemaOf(m.Type)[path].Required:
		return Need
	default:
		return Unknown
	}
}

// namesPolicy reports whether an argument that may hold a policy holds just the name of one.
func (m Mention) namesPolicy() bool {
	return m.Whole && len(m.Path) == 1 && slices.Contains([]string{"", "id", "name", "arn", "self_link"}, m.Attribute)
}

func (m Mention) inPolicy() Use {
	within := func(keys ...string) bool {
		return slices.ContainsFunc(m.Path, func(key string) bool { return slices.Contains(keys, key) })
	}
	switch {
	case within("Principal", "NotPrincipal", "principals", "not_principals", "members"):
		return Need
	case within("Resource", "NotResource", "Condition", "resources", "not_resources", "condition"):
		return Text
	case IsPrincipal(m.Target):
		return Unknown // it is somewhere in a template
	default:
		return Text
	}
}

// isOwnName reports whether a path is the name that the object itself gets.
func (m Mention) isOwnName(path string) bool {
	if path == "name" || path == "metadata.name" {
		return !m.Whole || (!IsGate(m.Type) && len(FormsAs(m.Type)) == 0)
	}
	if path == "account_id" && m.Type == "google_service_account" {
		return true
	}
	format, _ := Format(m.Type, "arn")
	return !m.Whole && strings.HasSuffix(format, "{"+path+"}")
}

// IsOwnName reports whether an argument is the name that an object gets, or the start of it.
func IsOwnName(resourceType, argument string) bool {
	return Mention{Type: resourceType}.isOwnName(strings.TrimSuffix(argument, "_prefix"))
}

// policyArguments are named one by one, since most arguments that end in "policy" name an object or hold a setting.
var policyArguments = []string{
	"policy", "access_policies", "assume_role_policy", "delivery_destination_policy", "inline_policy",
	"policy_data", "policy_document", "repository_policy", "resource_policy", "session_policy",
}

// IsPolicy reports whether an argument holds the text of an access policy.
func IsPolicy(argument string) bool { return slices.Contains(policyArguments, argument) }

// IsPolicyDocument reports whether a data source only turns its arguments into the text of a policy.
func IsPolicyDocument(dataType string) bool {
	return dataType == "aws_iam_policy_document" || dataType == "google_iam_policy" || dataType == "vault_policy_document"
}

// IsPrincipal reports whether a policy can grant something to objects of a type.
func IsPrincipal(resourceType string) bool {
	return resourceType == "aws_iam_role" || resourceType == "aws_iam_user" || resourceType == "google_service_account"
}

// MeansItself reports whether "*" stands for an object of a type, and no other, in that object's own policy.
func MeansItself(resourceType string) bool { return resourceType == "aws_kms_key" }

var gate = regexp.MustCompile(`^time_sleep$|_(policy|attachment|association|assignment|binding|member|membership|permission|rules?|acl|grant|validation|verification|entry)(_v1)?$|^google_project_service$`)

// IsGate reports whether objects of a type exist to let others work: a grant, an attachment, a validation or a pause.
func IsGate(resourceType string) bool {
	return gate.MatchString(resourceType) && resourceType != "aws_iam_policy" && resourceType != "vault_policy"
}

// IsBuiltIn reports whether the engines themselves provide a type.
func IsBuiltIn(resourceType string) bool { return resourceType == "terraform_data" }

// IsLabel reports whether a provider's setting only labels what it creates, and does not say where that goes.
func IsLabel(setting string) bool {
	return setting == "default_tags" || setting == "ignore_tags" || setting == "default_labels"
}

// IsEndpoint reports whether the path of a provider's setting says which server to talk to. It rests on the index pages
// of the kubernetes, helm, vault and database providers. Helm has its cluster in a block or object.
func IsEndpoint(path []string) bool {
	return len(path) > 0 && slices.Contains([]string{"host", "address", "endpoint", "kubernetes"}, path[len(path)-1])
}

// IsProse reports whether an argument holds a sentence that only people read.
func IsProse(argument string) bool {
	return argument == "description" || argument == "comment" || argument == "alarm_description"
}

// IsKeepers reports whether an argument only says when a random value is drawn again.
func IsKeepers(resourceType, argument string) bool {
	return provider(resourceType) == "random" && argument == "keepers"
}

// IsTags reports whether an argument or key holds labels that an object works without.
func IsTags(name string) bool {
	return strings.HasSuffix(name, "tags") || strings.HasSuffix(name, "labels")
}
