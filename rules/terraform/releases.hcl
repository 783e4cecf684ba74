# Releases of Terraform and OpenTofu themselves. docs/contributing/built-in-packs.md describes the keys.
provider = "hashicorp/terraform"
since    = "0.12.0"

terraform_releases = [
  "1.0.11", "1.1.9", "1.2.9", "1.3.10", "1.4.7", "1.5.7", "1.6.6", "1.7.5", "1.8.5", "1.9.8", "1.10.5", "1.11.4",
  "1.12.2", "1.13.5", "1.14.9", "1.15.9",
]

opentofu_releases = ["1.6.3", "1.7.10", "1.8.11", "1.9.4", "1.10.10", "1.11.14", "1.12.6"]

required_settings = {
  "azurerm.storage_account_name" = "example"
  "azurerm.container_name"       = "example"
  "azurerm.key"                  = "example.tfstate"
  "gcs.bucket"                   = "example"
  "s3.bucket"                    = "example"
  "s3.key"                       = "example.tfstate"
  "s3.region"                    = "us-east-1"
}

rule "version" {
  guide = "https://developer.hashicorp.com/terraform/language/upgrade-guides"
  why   = "A version file or `required_version` holds the code to an earlier release of Terraform or OpenTofu."
  steps = [
    "Set the same release wherever else it is chosen, such as CI workflows, images, HCP Terraform workspaces, Atlantis and Terragrunt's `terraform_version_constraint`.",
    "Save the state (`terraform state pull`). The old version may not read it after an apply, so reverting this change is no way back.",
  ]
}

rule "state-from-0-12" {
  guide = "https://developer.hashicorp.com/terraform/language/v1.1.x/upgrade-guides/0-13"
  why   = "A state from Terraform 0.12 names providers without their source address, and only 0.13 adds that."

  terraform = { since = "0.13.0" }
  remedy    = "Before you merge, run `init` and `apply` with Terraform 0.13.7 in each workspace. Give each provider that is not HashiCorp's a `source` first."
}

rule "license" {
  guide = "https://github.com/hashicorp/terraform/blob/main/LICENSE"
  why   = "Terraform 1.6 and later are under the Business Source License. 1.5.7 is the last release under the Mozilla Public License."

  terraform = { since = "1.6.0" }
  remedy    = "Check that its terms suit you. To stay, pass `--to 1.5`, or set `terraform = \"1.5\"` in the settings' `ceilings`."
}

# s3. This rule reads `endpoint`, so it comes before the one that moves it.

rule "s3-compatible" {
  guide = "https://developer.hashicorp.com/terraform/language/backend/s3"
  why   = <<-TEXT
    Since 1.6, the s3 backend asks for the AWS account's id and sends a checksum with the state. Many other stores that
    speak S3 refuse those requests. Two settings keep them as they were.
  TEXT
  steps = "Run `init -reconfigure` in each folder that was initialised before. The state stays where it is, so do not use `-migrate-state`."

  terraform   = { since = "1.6.3" }
  on_crossing = true
  backend     = "s3"
  beside      = "endpoint"
  add         = { skip_requesting_account_id = true, skip_s3_checksum = true }
  remedy      = "Unless the store is AWS's own, set `skip_requesting_account_id` and `skip_s3_checksum` to true."
}

rule "s3-assume-role" {
  guide = "https://developer.hashicorp.com/terraform/language/backend/s3#assume-role-configuration"
  why   = "The s3 backend's settings for assuming a role are in the object `assume_role` since 1.6. Terraform 1.10 removed the old ones."
  steps = "Run `init -reconfigure` in each folder that was initialised before. The state stays where it is, so do not use `-migrate-state`."

  terraform = { since = "1.6.0", refused = "1.10.0" }
  opentofu  = { since = "1.6.0" }
  backend   = "s3"

  move = {
    role_arn                        = "assume_role.role_arn"
    session_name                    = "assume_role.session_name"
    external_id                     = "assume_role.external_id"
    assume_role_duration_seconds    = "assume_role.duration"
    assume_role_policy              = "assume_role.policy"
    assume_role_policy_arns         = "assume_role.policy_arns"
    assume_role_tags                = "assume_role.tags"
    assume_role_transitive_tag_keys = "assume_role.transitive_tag_keys"
  }

  only_with   = "role_arn"
  as_duration = "assume_role_duration_seconds"
  remedy      = "Write `assume_role = { role_arn = … }`, with the role's other settings inside it and without their prefix. Leave it out where no role is assumed."
}

rule "s3-endpoints" {
  stage = "cleanup"
  guide = "https://developer.hashicorp.com/terraform/language/backend/s3#overriding-aws-api-endpoints"
  why   = "The s3 backend's endpoints are in the object `endpoints` since 1.6, and each is a whole URL."
  steps = "Run `init -reconfigure` in each folder that was initialised before. The state stays where it is, so do not use `-migrate-state`."

  terraform = { since = "1.6.0" }
  opentofu  = { since = "1.6.0" }
  backend   = "s3"

  move = {
    endpoint          = "endpoints.s3"
    dynamodb_endpoint = "endpoints.dynamodb"
    iam_endpoint      = "endpoints.iam"
    sts_endpoint      = "endpoints.sts"
  }

  as_url = ["endpoint", "dynamodb_endpoint", "iam_endpoint", "sts_endpoint"]
  remedy = "Give each URL in `endpoints = { s3 = …, dynamodb = …, iam = …, sts = … }`."
}

rule "s3-renamed" {
  stage = "cleanup"
  guide = "https://developer.hashicorp.com/terraform/language/backend/s3"
  why   = "Since 1.6, the s3 backend has `use_path_style` for `force_path_style`, and a list for `shared_credentials_file`."
  steps = "Run `init -reconfigure` in each folder that was initialised before. The state stays where it is, so do not use `-migrate-state`."

  terraform = { since = "1.6.0" }
  opentofu  = { since = "1.6.0" }
  backend   = "s3"
  move      = { force_path_style = "use_path_style", shared_credentials_file = "shared_credentials_files" }
  as_list   = "shared_credentials_file"
  remedy    = "Write `use_path_style` and `shared_credentials_files = […]` instead."
}

rule "s3-legacy-workflow" {
  guide = "https://developer.hashicorp.com/terraform/language/backend/s3"
  why   = "The s3 backend's `use_legacy_workflow` is false by default since 1.7, and gone since 1.8."
  steps = "Run `init -reconfigure` in each folder that was initialised before. The state stays where it is, so do not use `-migrate-state`."

  terraform = { since = "1.7.0", refused = "1.8.0" }
  opentofu  = { since = "1.7.0", refused = "1.8.0" }
  backend   = "s3"
  drop      = { use_legacy_workflow = false }
  remedy    = "Delete it once the right credentials are found without it. The backend's `profile` now comes before credentials in the environment."
}

rule "s3-dynamodb-lock" {
  stage = "cleanup"
  guide = "https://developer.hashicorp.com/terraform/language/backend/s3#state-locking"
  why   = "Terraform 1.11 deprecated locking the state in DynamoDB, in favour of a lock file in the bucket. It still works."

  terraform = { since = "1.11.0" }
  backend   = "s3"
  report    = "dynamodb_table"
  remedy    = <<-TEXT
    Allow reading, writing and deleting `KEY.tflock` in the bucket, and add `use_lockfile = true`, which takes both locks.
    Delete `dynamodb_table` only once everyone runs that code: a run with one lock does not see the other.
  TEXT
}

rule "s3-lock-table" {
  guide = "https://developer.hashicorp.com/terraform/language/backend/s3#state-locking"
  why   = "The s3 backend's `lock_table` was an earlier name of `dynamodb_table`. Terraform 0.13 removed it."
  steps = "Run `init -reconfigure` in each folder that was initialised before. The state stays where it is, so do not use `-migrate-state`."

  terraform = { since = "0.12.0", refused = "0.13.0" }
  opentofu  = { since = "1.6.0", refused = "1.6.0" }
  backend   = "s3"
  move      = { lock_table = "dynamodb_table" }
  remedy    = "Name the table in `dynamodb_table` alone."
}

rule "s3-unused" {
  guide = "https://developer.hashicorp.com/terraform/language/backend/s3"
  why   = "The s3 backend's `skip_get_ec2_platforms` had no effect in 0.12, and is gone since 0.13."
  steps = "Run `init -reconfigure` in each folder that was initialised before. The state stays where it is, so do not use `-migrate-state`."

  terraform = { since = "0.12.0", refused = "0.13.0" }
  opentofu  = { since = "1.6.0", refused = "1.6.0" }
  backend   = "s3"
  drop      = "skip_get_ec2_platforms"
  remedy    = "Delete it."
}

# azurerm

rule "azure-backend" {
  guide = "https://developer.hashicorp.com/terraform/language/backend/azurerm"
  why   = "`azure` was another name of the `azurerm` backend, with the same settings. Terraform 1.3 removed it."
  steps = "Run `init -reconfigure` in each folder that was initialised before. The state stays where it is, so do not use `-migrate-state`."

  terraform = { since = "0.12.0", refused = "1.3.0" }
  opentofu  = { since = "1.6.0", refused = "1.6.0" }
  backend   = "azure"
  becomes   = "azurerm"
  remedy    = "Call the backend `azurerm`."
}

rule "azurerm-credentials" {
  guide = "https://developer.hashicorp.com/terraform/language/backend/azurerm"
  why   = "The azurerm backend's credentials lost their prefix `arm_`. Terraform 0.15 removed the old names."
  steps = "Run `init -reconfigure` in each folder that was initialised before. The state stays where it is, so do not use `-migrate-state`."

  terraform = { since = "0.12.0", refused = "0.15.0" }
  opentofu  = { since = "1.6.0", refused = "1.6.0" }
  backend   = "azurerm"

  move = {
    arm_client_id       = "client_id"
    arm_client_secret   = "client_secret"
    arm_subscription_id = "subscription_id"
    arm_tenant_id       = "tenant_id"
  }

  remedy = "Give each value under its name without `arm_`."
}

rule "azurerm-microsoft-graph" {
  guide = "https://developer.hashicorp.com/terraform/language/backend/azurerm"
  why   = "The azurerm backend uses Microsoft Graph by default since 1.2. Terraform 1.3 removed `use_microsoft_graph`, and the other way."
  steps = "Run `init -reconfigure` in each folder that was initialised before. The state stays where it is, so do not use `-migrate-state`."

  terraform = { since = "1.2.0", refused = "1.3.0" }
  opentofu  = { since = "1.6.0", refused = "1.6.0" }
  backend   = "azurerm"
  drop      = { use_microsoft_graph = true }
  remedy    = "Give the identity its permissions in Microsoft Graph, then delete the setting."
}

rule "azurerm-endpoint" {
  guide = "https://developer.hashicorp.com/terraform/language/backend/azurerm"
  why   = "Since 1.11, the azurerm backend accepts `endpoint` and ignores it, so it may ask another Resource Manager for the storage account."

  terraform = { since = "1.11.0", refused = "1.11.0" }
  opentofu  = { since = "1.11.0", refused = "1.11.0" }
  backend   = "azurerm"
  report    = "endpoint"
  remedy    = "Name the cloud in `environment` or `metadata_host`, and delete `endpoint`."
}

rule "azurerm-msi-endpoint" {
  guide = "https://opentofu.org/docs/language/settings/backends/azurerm/"
  why   = "Since OpenTofu 1.11, the azurerm backend accepts `msi_endpoint` and ignores it."

  opentofu = { since = "1.11.0", refused = "1.11.0" }
  backend  = "azurerm"
  report   = "msi_endpoint"
  remedy   = "Give the address in the environment variable `MSI_ENDPOINT`, and delete `msi_endpoint`."
}

# gcs

rule "gcs-unused" {
  guide = "https://developer.hashicorp.com/terraform/language/backend/gcs"
  why   = "The gcs backend no longer creates its bucket, so it has no use for `project` and `region`."
  steps = "Run `init -reconfigure` in each folder that was initialised before. The state stays where it is, so do not use `-migrate-state`."

  terraform = { since = "0.12.0", refused = "0.15.0" }
  opentofu  = { since = "1.6.0", refused = "1.6.0" }
  backend   = "gcs"
  drop      = ["project", "region"]
  remedy    = "Delete them."
}

rule "gcs-path" {
  guide = "https://developer.hashicorp.com/terraform/language/backend/gcs"
  why   = "The gcs backend's `path` named the state's object. It is gone since 0.15, and the object is always `PREFIX/WORKSPACE.tfstate`."

  terraform = { since = "0.12.0", refused = "0.15.0" }
  opentofu  = { since = "1.6.0", refused = "1.6.0" }
  backend   = "gcs"
  report    = "path"
  remedy    = "The state has to move. With Terraform 0.14, replace `path` by a `prefix`, and let `init` copy the state. Then point each `terraform_remote_state` there."
}

# Others

rule "pg-locking" {
  guide = "https://opentofu.org/docs/language/settings/backends/pg/"
  why   = "OpenTofu 1.10 locks a state in the pg backend in another way, which earlier releases do not see."

  opentofu    = { since = "1.10.0" }
  on_crossing = true
  backend     = "pg"
  remedy      = "Move everyone who uses this database to 1.10 or later at once. Runs of both kinds can overwrite each other's state."
}

rule "atlas-backend" {
  guide = "https://developer.hashicorp.com/terraform/language/backend/remote"
  why   = "Terraform 0.15 removed the `atlas` backend."

  terraform = { since = "0.12.0", refused = "0.15.0" }
  opentofu  = { since = "1.6.0", refused = "1.6.0" }
  backend   = "atlas"
  remedy    = "With Terraform 0.14, name the same workspace in a `remote` backend."
}

rule "removed-backends" {
  guide = "https://developer.hashicorp.com/terraform/language/v1.3.x/upgrade-guides"
  why   = "Terraform 1.3 removed the backends `artifactory`, `etcd`, `etcdv3`, `manta` and `swift`."

  terraform = { since = "1.2.3", refused = "1.3.0" }
  opentofu  = { since = "1.6.0", refused = "1.6.0" }
  backend   = ["artifactory", "etcd", "etcdv3", "manta", "swift"]
  remedy    = "The state has to move. With Terraform 1.2, configure another backend and run `init -migrate-state`. Then point each `terraform_remote_state` there."
}
