# The rules of this pack are in src/rewrite/language.
provider = "hashicorp/terraform"
since    = "0.12.0"
guide    = "https://developer.hashicorp.com/terraform/language/v1.1.x/upgrade-guides/0-12"

maps = ["annotations", "environment_variables", "keepers", "labels", "tags", "triggers", "vars"]

sources = [
  "aliyun/alicloud", "auth0/auth0", "cloudflare/cloudflare", "cyrilgdn/postgresql", "cyrilgdn/rabbitmq",
  "datadog/datadog", "digitalocean/digitalocean", "dnsimple/dnsimple", "exoscale/exoscale", "fastly/fastly",
  "gitlabhq/gitlab", "grafana/grafana", "hashicorp/archive", "hashicorp/aws", "hashicorp/azuread",
  "hashicorp/azurerm", "hashicorp/consul", "hashicorp/dns", "hashicorp/external", "hashicorp/google",
  "hashicorp/google-beta", "hashicorp/helm", "hashicorp/http", "hashicorp/kubernetes", "hashicorp/local",
  "hashicorp/nomad", "hashicorp/null", "hashicorp/random", "hashicorp/template", "hashicorp/tfe", "hashicorp/tls",
  "hashicorp/vault", "hashicorp/vsphere", "heroku/heroku", "hetznercloud/hcloud", "integrations/github",
  "kreuzwerker/docker", "linode/linode", "newrelic/newrelic", "okta/okta", "oracle/oci", "ovh/ovh",
  "pagerduty/pagerduty", "rancher/rancher2", "scaleway/scaleway", "terraform-provider-openstack/openstack",
  "vancluever/acme",
]

# The address that a provider gave a `connection` under 0.11.
hosts = {
  aws_instance                  = coalesce(self.public_ip, self.private_ip)
  aws_spot_instance_request     = coalesce(self.public_ip, self.private_ip)
  cloudstack_instance           = self.ip_address
  digitalocean_droplet          = self.ipv4_address
  google_compute_instance       = coalesce(flatten([self.network_interface[*].access_config[*].nat_ip, self.network_interface[*].network_ip])...)
  hcloud_server                 = self.ipv4_address
  openstack_compute_instance_v2 = coalesce(self.access_ip_v4, self.access_ip_v6)
  vsphere_virtual_machine       = self.default_ip_address
}

# Providers that have changed their address. Code that names no source has the one under `hashicorp`.
former_sources = {
  "hashicorp/github"           = "integrations/github"
  "terraform-providers/github" = "integrations/github"
}

# The releases that run under both 0.11 and 0.12. Any release of another provider is taken to need 0.12.
overlap "archive" {
  from  = "1.2.0"
  until = "2.0.0"
}

overlap "aws" {
  from  = "2.7.0"
  until = "3.0.0"
}

overlap "azurerm" {
  from  = "1.27.0"
  until = "2.0.0"
}

overlap "google" {
  from  = "2.5.0"
  until = "3.0.0"
}

overlap "google-beta" {
  from  = "2.5.0"
  until = "3.0.0"
}

overlap "kubernetes" {
  from  = "1.7.0"
  until = "2.0.0"
}

overlap "local" {
  from  = "1.2.0"
  until = "2.0.0"
}

overlap "null" {
  from  = "2.1.0"
  until = "3.0.0"
}

overlap "random" {
  from  = "2.1.0"
  until = "3.0.0"
}

overlap "template" {
  from  = "2.1.0"
  until = "3.0.0"
}

overlap "tls" {
  from  = "2.0.0"
  until = "3.0.0"
}

rule "from-0-11" {
  why = <<-TEXT
    Terraform 0.12 brought a new language. Some code is refused by it, and some gets another value: lists in lists,
    division, octal numbers, booleans in strings, heredocs. Unlike with `terraform 0.12upgrade`, the values are kept.
  TEXT
  steps = [
    "Apply everything that is pending under 0.11.",
    "Save the state (`terraform state pull`). The old version may not read it after an apply, so reverting this change is no way back.",
    "Take the state through each format: `init` and `apply` with Terraform 0.12.31, then with 0.13.7, then with today's. Each plan should be empty, except where `path.module` is stored, which is now relative.",
    "Check the values that come from outside the repository, such as `-var-file` and other modules' calls. To 0.11 an unquoted `true` was `\"1\"`, and a map was merged with the variable's default.",
  ]
}

rule "interpolation-only" {
  stage = "cleanup"
  why   = "A string that is one interpolation is the expression itself."
}

rule "quoted-types" {
  stage = "cleanup"
  why   = "A variable's type takes no quotes. Terraform refuses them from 0.15 on."
}

rule "collection-functions" {
  stage = "cleanup"
  why   = "`list()` and `map()` left in 0.15. `tolist([…])` and `tomap({…})` give the same values."
}

rule "quoted-references" {
  stage = "cleanup"
  why   = "References in `depends_on`, `ignore_changes`, `provider` and `providers` take no quotes, nor do a provisioner's keywords."
}

rule "dot-index" {
  stage = "cleanup"
  why   = "An index goes in brackets."
}

rule "template-file" {
  stage = "cleanup"
  why   = "The `template` provider is archived, and has no build for newer machines. `templatefile` gives the same text."
}

rule "connection-host" {
  stage = "cleanup"
  why   = "A `connection` needs a `host`. Under 0.11, the provider supplied one."
}

rule "destroy-provisioners" {
  stage = "cleanup"
  why   = "From 0.13 on, a provisioner that runs on destroy, and its connection, can read only their own resource."
}

rule "provider-version" {
  stage = "cleanup"
  why   = "A `version` in a `provider` block is deprecated. It belongs in `required_providers`, beside a `source`."
}

rule "provider-source" {
  guide = "https://developer.hashicorp.com/terraform/language/providers/requirements#source-addresses"
  why   = <<-TEXT
    The provider is published under another source address. Terraform takes two addresses for two providers, and
    assumes `hashicorp` in a module that names none, so every module that uses it must name the new one.
  TEXT
  steps = [
    "Until the next apply, the state names the provider's old address, so `init` installs and locks that too, and `-lockfile=readonly` fails. To avoid that, first run `terraform state replace-provider OLD NEW` in each workspace, which changes no resource. That is required if the old address cannot be installed, or if the same apply destroys one of the provider's resources.",
  ]
}
