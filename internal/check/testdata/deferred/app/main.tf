data "local_file" "seed" {
  filename = "${path.module}/seed.txt"
}

resource "null_resource" "server" {
  count    = 2
  triggers = { seed = data.local_file.seed.content }
}
