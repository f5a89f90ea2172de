package catalog

// TemplateArguments returns the arguments in which a data source takes a template and its variables, if it renders one.
func TemplateArguments(dataType string) (template, variables string) {
	if dataType == "template_file" {
		return "template", "vars"
	}
	return "", ""
}
