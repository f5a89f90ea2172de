package catalog

import (
	"regexp"
	"slices"
	"strings"
)

// filledIn are the computed attributes to which a provider gives a value in the plan that creates their object.
var filledIn = []string{
	"domain_validation_options", "effective_annotations", "effective_labels", "key_algorithm", "ready_for_renewal",
	"tags_all", "terraform_labels", "ca_key_algorithm", "cloudwatch_role_arn",
}

// picked matches the optional attributes that have no default, since they tell one object from another.
var picked = regexp.MustCompile(`(^|_)(id|arn|name|bucket|ip|identifier)$`)

// UnknownUntilCreated reports whether a plan that creates an object surely lacks an attribute which its block does not
// set. The schemas do not show a default, so few optional attributes count. Of a type with no schema, only the id does.
func UnknownUntilCreated(resourceType, attribute string) bool {
	a, recorded := SchemaOf(resourceType)[attribute]
	switch {
	case resourceType == "time_static": // even its id is known, if the block gives the time
		return false
	case attribute == "id" || attribute == "arn":
		return !recorded || a.Computed
	case !a.Computed || slices.Contains(filledIn, attribute):
		return false
	case strings.HasPrefix(resourceType, "time_") || resourceType == "helm_release": // these work much out in the plan
		return false
	default:
		return !a.Optional || picked.MatchString(attribute)
	}
}

// Identifies reports whether a computed attribute is never empty, and differs from one object to the next.
// An instance's public_ip may be empty, and two subnets may have one vpc_id.
func Identifies(resourceType, attribute string) bool {
	if slices.Contains([]string{"id", "arn", "name", "self_link", "unique_id"}, attribute) || strings.HasPrefix(resourceType, "random_") {
		return true
	}
	format, _ := Format(resourceType, attribute)
	noun, isID := strings.CutSuffix(attribute, "_id")
	return format != "" || isID && strings.HasSuffix(resourceType, "_"+noun) && !SchemaOf(resourceType)[attribute].Settable()
}
