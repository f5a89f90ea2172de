variable "teams" {
  default = ["blue", "green"]
}

resource "terraform_data" "base" {
  input = "two"
}

resource "random_pet" "name" {
  keepers = { generation = "2" }
}

resource "terraform_data" "broken" {}

resource "terraform_data" "asked" {}

resource "terraform_data" "follower" {
  lifecycle {
    replace_triggered_by = [terraform_data.asked, terraform_data.base.input]
  }
}

resource "null_resource" "after_broken" {
  triggers = { id = terraform_data.broken.id }
}

resource "terraform_data" "keyed" {
  for_each         = { a = "1", b = "2" }
  triggers_replace = each.value
}

resource "terraform_data" "keyed_user" {
  for_each         = toset(["a", "b"])
  triggers_replace = terraform_data.keyed[each.key].id
}

module "app" {
  for_each   = toset(var.teams)
  source     = "./app"
  depends_on = [terraform_data.base]
}

data "local_file" "late" {
  filename   = "${path.module}/app/seed.txt"
  depends_on = [terraform_data.base]
}

data "local_file" "second" {
  filename = "${path.module}/app/${trimspace(data.local_file.late.content)}.txt"
}

locals {
  settings = { late = data.local_file.second.content, name = random_pet.name.id, path = data.local_file.late.filename }
}

resource "terraform_data" "relay" {
  input = local.settings.late
}

resource "random_id" "far" {
  byte_length = 2
  keepers     = { relayed = terraform_data.relay.output }
}

resource "null_resource" "anyway" {
  triggers = { late = local.settings.late, name = local.settings.name }
}

resource "null_resource" "edited_too" {
  triggers = { late = local.settings.late, release = "2" }
}

resource "null_resource" "calm" {
  triggers = { path = local.settings.path }
}

resource "null_resource" "clock" {
  triggers = { now = timestamp() }
}

resource "null_resource" "hidden_keys" {
  triggers = jsondecode(file("${path.module}/keys.json"))
}

data "local_file" "named" {
  filename = "${path.module}/app/seed.txt${substr(terraform_data.base.id, 0, 0)}"
}

resource "tls_private_key" "key" {
  algorithm = "ED25519"
}

resource "tls_cert_request" "request" {
  private_key_pem = tls_private_key.key.private_key_pem
  subject {
    common_name = trimspace(data.local_file.named.content)
  }
}

data "local_file" "checked" {
  filename = "${path.module}/app/seed.txt${substr(local.base_id, 0, 0)}"
  lifecycle {
    postcondition {
      condition     = self.content != ""
      error_message = "Empty."
    }
  }
}

locals {
  base_id = terraform_data.base.id
}

resource "terraform_data" "after_checked" {
  triggers_replace = data.local_file.checked.content
}

module "behind_data" {
  source     = "./app"
  depends_on = [data.local_file.named]
}

output "far" {
  value = random_id.far.hex
}
