package moves_test

import "testing"

func TestAWaitForAGrantThatWasMeantIsNotDroppedFirst(t *testing.T) {
	for comment, editLeads := range map[string]bool{"": true, "# It pulls its image at the start.": false} {
		fixes := offered(t, map[string]string{"main.tf": `resource "azurerm_linux_web_app" "site" {
  ` + comment + `
  depends_on = [azurerm_role_assignment.images]
}
resource "azurerm_role_assignment" "images" {
  principal_id = azurerm_linux_web_app.site.identity[0].principal_id
}
`})
		if (fixes[0].Diff != nil) != editLeads {
			t.Errorf("with the comment %q, the first fix is: %s", comment, fixes[0].Title)
		}
	}
}
