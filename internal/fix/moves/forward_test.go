package moves_test

import (
	"strings"
	"testing"
)

func hostAndRecord(count string) map[string]string {
	return map[string]string{"main.tf": `locals {
  script = <<EOF
#!/bin/bash
cd /tmp
hostnamectl set-hostname ${aws_route53_record.db.name}
EOF
}
resource "aws_instance" "db" { user_data_base64 = base64encode(local.script) }
resource "aws_route53_record" "db" {
  ` + count + `
  name    = "db.example.com"
  records = [aws_instance.db.private_ip]
}
variable "named" { type = bool }
`}
}

func TestAHeredocIsNeverPasted(t *testing.T) {
	fixes := offered(t, hostAndRecord(""))
	expectAdded(t, fixes[:1], "", "set-hostname ${local.")
	for i := range fixes {
		if added := addedBy(fixes[i:i+1], ""); strings.Contains(added, "/bin/bash") {
			t.Errorf("fix %d adds %q", i+1, added)
		}
	}
}

func TestAReadWithoutItsIndexIsForwardedWithCare(t *testing.T) {
	fixes := offered(t, hostAndRecord("count = var.named ? 1 : 0"))
	if expectAdded(t, fixes[:1], "", "set-hostname"); fixes[0].Safe {
		t.Error("a guess is called safe")
	}
	expectAdded(t, offered(t, hostAndRecord("count = 2")), "", "")
}

func TestANeighboursNamespaceIsForwarded(t *testing.T) {
	fixes := offered(t, map[string]string{"main.tf": `variable "namespace" { type = string }
resource "kubernetes_deployment" "db" {
  metadata {
    name        = "db"
    namespace   = var.namespace
    annotations = { address = kubernetes_service.db.spec[0].cluster_ip }
  }
}
resource "kubernetes_service" "db" {
  metadata {
    name      = "db"
    namespace = kubernetes_deployment.db.metadata[0].namespace
  }
}
`})
	expectAdded(t, fixes, "var.namespace", "namespace = var.namespace")
}
