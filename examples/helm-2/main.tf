provider "helm" {
  kubernetes {
    host = "https://127.0.0.1:6443" # planning does not contact it
  }
}

module "shop" {
  source = "./modules/app"

  name     = "shop"
  chart    = "${path.root}/chart"
  settings = { host = "shop.example.com" }
}

output "revision" {
  value = module.shop.revision
}
