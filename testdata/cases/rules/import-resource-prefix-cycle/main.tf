module "a" { source = "./a" }
import {
  to = module.a.resource.terraform_data.x
  id = module.a.id
}
