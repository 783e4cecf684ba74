# Checked with builds of 4.74.0 and 5.2.0, and against the provider's source at 4.81.0 and 5.2.0.
provider = "hashicorp/azurerm"
since    = "5.0.0"
guide    = "https://registry.terraform.io/providers/hashicorp/azurerm/latest/docs/guides/5.0-upgrade-guide"
steps = [
  "Unset `ARM_PROVIDER_ENHANCED_VALIDATION` wherever Terraform runs: the provider refuses to start with it. Locations are now checked in a plan only if `features.enhanced_validation` asks for it.",
  "Save the state (`terraform state pull`). The old version may not read it after an apply, so reverting this change is no way back.",
  "Run `terraform init -upgrade`, and read a plan with refresh. Without refresh, changed arguments can look like replacements.",
]

recommended "5.1.0" {
  why = "Earlier releases cannot read a storage container or share from a state that names its account by name."
}

# A pin would overrule `ARM_RESOURCE_PROVIDER_REGISTRATIONS`, and fail where `ARM_SKIP_PROVIDER_REGISTRATION` stood in
# for the right to register.
rule "provider-registration-5" {
  provider_block = true
  why            = <<-TEXT
    The provider no longer registers Azure's resource providers by default. Those that a subscription has stay
    registered.
  TEXT
  effect         = "none"

  advise {
    unset       = "resource_provider_registrations"
    when        = !written(old.resource_provider_registrations) && !written(old.skip_provider_registration)
    stays_valid = true
    remedy      = <<-TEXT
      If this code is also applied to new subscriptions, list what it needs in `resource_providers_to_register`, or
      set `resource_provider_registrations = "legacy"`.
    TEXT
  }
}

rule "provider-validation-5" {
  provider_block = true
  why            = "`enhanced_validation` has moved into `features`, and its checks are now off by default."

  fill "features.enhanced_validation" {
    when = written(top.enhanced_validation)

    write {
      enhanced_validation {
        locations          = coalesce(top.enhanced_validation.locations, true)
        resource_providers = coalesce(top.enhanced_validation.resource_providers, true)
      }
    }
  }

  rewrite {
    takes     = "enhanced_validation"
    drops     = "enhanced_validation"
    reason    = "`features` has it now"
    only_if   = written(old.features.enhanced_validation)
    otherwise = "Move the block into `features`."

    write {}
  }
}
