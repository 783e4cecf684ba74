# How `compare` plans with no account and no network. `STAND_IN` is an address at which nothing can listen.

environment = {
  # Nothing leaves the machine, and no provider waits for an answer.
  HTTP_PROXY  = "STAND_IN"
  HTTPS_PROXY = "STAND_IN"
  http_proxy  = "STAND_IN"
  https_proxy = "STAND_IN"
  NO_PROXY    = ""
  no_proxy    = ""

  AWS_ACCESS_KEY_ID     = "stand-in"
  AWS_SECRET_ACCESS_KEY = "stand-in"
  AWS_DEFAULT_REGION    = "us-east-1"
  AWS_MAX_ATTEMPTS      = "1"

  GOOGLE_OAUTH_ACCESS_TOKEN = "stand-in"
  GOOGLE_PROJECT            = "example-project"
  GOOGLE_REGION             = "us-central1"
  GOOGLE_ZONE               = "us-central1-a"

  ARM_CLIENT_ID                  = "11111111-1111-1111-1111-111111111111"
  ARM_SUBSCRIPTION_ID            = "11111111-1111-1111-1111-111111111111"
  ARM_TENANT_ID                  = "11111111-1111-1111-1111-111111111111"
  ARM_USE_CLI                    = "true"
  ARM_SKIP_PROVIDER_REGISTRATION = "true"

  VAULT_MAX_RETRIES = "0"

  KUBE_HOST             = "STAND_IN"
  KUBE_LOAD_CONFIG_FILE = "false"
}

# Only for the provider's releases before this one, which refuses to start with it.
environment_before "azurerm" "5.0.0" {
  ARM_PROVIDER_ENHANCED_VALIDATION = "false"
}

# The oldest releases read the Azure CLI's files, and then test the login.
environment_before "azurerm" "2.99.0" {
  AZURE_CONFIG_DIR                = ".regrade-azure"
  AZURE_ACCESS_TOKEN_FILE         = ".regrade-azure/accessTokens.json"
  ARM_SKIP_CREDENTIALS_VALIDATION = "true"
}

# These work out their result by themselves. Every other data source is stood in for.
local_data = [
  "archive_file", "aws_arn", "aws_default_tags", "aws_iam_policy_document", "aws_partition", "aws_region",
  "aws_service_principal", "cloudinit_config", "google_iam_policy", "local_file", "null_data_source", "template_cloudinit_config",
  "template_file", "vault_policy_document",
]

# `keep` names the settings that bear on planned values. All others go, and those of `set` are added.
provider "aws" {
  keep = ["region", "default_tags", "ignore_tags"]

  set {
    skip_credentials_validation = true
    skip_metadata_api_check     = true
    skip_region_validation      = true
    skip_requesting_account_id  = true
    max_retries                 = 1
  }
}

provider "google" {
  keep = ["project", "region", "zone", "default_labels", "add_terraform_attribution_label"]
}

provider "google-beta" {
  keep = ["project", "region", "zone", "default_labels", "add_terraform_attribution_label"]
}

provider "azurerm" {
  # Earlier releases refuse an empty `features`, or crash on it. Only `rules coverage` goes by this.
  since = "2.0.0"

  set {
    features {}
  }
}

file ".regrade-azure/azureProfile.json" {
  text = "{\"subscriptions\": [{\"id\": \"11111111-1111-1111-1111-111111111111\", \"tenantId\": \"11111111-1111-1111-1111-111111111111\", \"environmentName\": \"AzureCloud\", \"isDefault\": true, \"user\": {\"type\": \"user\"}}]}"
}

file ".regrade-azure/accessTokens.json" {
  text = "[{\"_clientId\": \"11111111-1111-1111-1111-111111111111\", \"_authority\": \"11111111-1111-1111-1111-111111111111\", \"resource\": \"management\", \"expiresOn\": \"2100-01-01T00:00:00Z\"}]"
}

provider "azuread" {}

provider "kubernetes" {}

provider "helm" {}

# With a token and no owner, it would ask who the token is for. With neither, it asks nothing.
provider "github" {}

# Releases before 3.23 look the token up as they start. `compare` cannot plan with those, and `rules coverage` has them
# plan without being configured.
provider "vault" {
  plans_unconfigured = true

  set {
    address = "http://127.0.0.1:0"
    token   = "stand-in"
  }
}

# A release is planned with an empty chart, since its own would be downloaded.
resource "helm_release" {
  drop = ["repository", "version", "verify", "devel", "lint", "dependency_update"]

  set {
    chart = "./.regrade-chart"
  }
}

file ".regrade-chart/Chart.yaml" {
  text = "apiVersion: v2\nname: stand-in\nversion: 1.0.0\n"
}

# Outputs that repeat the value named in `as`. From the release `since` on, `prefix` stands in front of it.
same_value {
  of = [
    "aws_autoscaling_group.id", "aws_cloudwatch_log_group.id", "aws_db_parameter_group.id", "aws_db_subnet_group.id",
    "aws_eks_cluster.id", "aws_iam_group.id", "aws_iam_instance_profile.id", "aws_iam_role.id", "aws_iam_user.id",
    "aws_rds_cluster_parameter_group.id",
  ]
  as = "name"
}

same_value {
  of = ["aws_ecs_cluster.id", "aws_iam_policy.id", "aws_lb.id", "aws_lb_listener.id", "aws_lb_target_group.id"]
  as = "arn"
}

same_value {
  of = ["aws_s3_bucket.id", "aws_s3_bucket_policy.id", "aws_s3_bucket_public_access_block.id"]
  as = "bucket"
}

same_value {
  of = [
    "azuread_application.application_id",
    "data.azuread_application.application_id",
    "azuread_service_principal.application_id",
    "data.azuread_service_principal.application_id",
  ]
  as = "client_id"
}

same_value {
  of     = ["azuread_application.id"]
  as     = "object_id"
  prefix = "/applications/"
  since  = "2.44.0"
}

same_value {
  of     = ["data.azuread_application.id"]
  as     = "object_id"
  prefix = "/applications/"
  since  = "2.46.0"
}

same_value {
  of     = ["azuread_service_principal.id", "data.azuread_service_principal.id"]
  as     = "object_id"
  prefix = "/servicePrincipals/"
  since  = "3.0.0"
}

same_value {
  of     = ["azuread_group.id", "data.azuread_group.id"]
  as     = "object_id"
  prefix = "/groups/"
  since  = "3.0.0"
}

same_value {
  of     = ["azuread_user.id", "data.azuread_user.id"]
  as     = "object_id"
  prefix = "/users/"
  since  = "3.0.0"
}

same_value {
  of     = ["azuread_administrative_unit.id"]
  as     = "object_id"
  prefix = "/directory/administrativeUnits/"
  since  = "3.0.0"
}

same_value {
  of     = ["azuread_directory_role.id"]
  as     = "object_id"
  prefix = "/directoryRoles/"
  since  = "3.0.0"
}

same_value {
  of     = ["azuread_custom_directory_role.id"]
  as     = "object_id"
  prefix = "/roleManagement/directory/roleDefinitions/"
  since  = "3.0.0"
}

same_value {
  of     = ["data.azuread_directory_object.id"]
  as     = "object_id"
  prefix = "/directoryObjects/"
  since  = "3.0.0"
}

same_value {
  of     = ["azuread_named_location.id", "data.azuread_named_location.id"]
  as     = "object_id"
  prefix = "/identity/conditionalAccess/namedLocations/"
  since  = "3.0.0"
}

same_value {
  of     = ["azuread_authentication_strength_policy.id"]
  as     = "object_id"
  prefix = "/policies/authenticationStrengthPolicies/"
  since  = "3.0.0"
}

same_value {
  of     = ["azuread_claims_mapping_policy.id"]
  as     = "object_id"
  prefix = "/policies/claimsMappingPolicies/"
  since  = "3.0.0"
}

# An error with one of these, in lower case, is no fault of the code: the release wanted to ask its service, was
# stopped, or refuses only to create what it still manages.
errors_without_account = [
  "dial tcp", "dial udp", "proxyconnect", "no such host", "https response error", "request send failed", "credentials",
  "access token", "no longer permitted", "no longer supported by azure",
  "cannot create rest client", "plugin", "rpc error", "deadline exceeded",
]

# Invented strings, by the first pattern that fits `type.name`: the data source's type, or for a variable the provider of a
# resource that takes it. `#` is a number that tells values apart, `##` the same in two digits, and `^` a letter. `~` is the
# start of an Azure id.
values = {
  "aws_eks_addon_version.version"                                  = "v1.2.#-eksbuild.1"
  "*sha1_fingerprint"                                              = "11111111111111111111111111111111111111##"
  "*role*arn"                                                      = "arn:aws:iam::123456789012:role/example#"
  "*policy*arn"                                                    = "arn:aws:iam::123456789012:policy/example#"
  "*{kms,key}*arn"                                                 = "arn:aws:kms:us-east-1:123456789012:key/111111##-1111-1111-1111-111111111111"
  "aws*.*kms_key_id"                                               = "arn:aws:kms:us-east-1:123456789012:key/111111##-1111-1111-1111-111111111111"
  "aws_lambda_function.{,qualified_}arn"                           = "arn:aws:lambda:us-east-1:123456789012:function:example#"
  "*launch_template{_,.}id"                                        = "lt-012345##"
  "aws_kms_key.{,key_}id"                                          = "111111##-1111-1111-1111-111111111111"
  "aws*.owner_id"                                                  = "123456789#"
  "*{.,_}arn"                                                      = "arn:aws:iam::123456789012:role/example#"
  "azurerm*key{_,.}id"                                             = "https://example.vault.azure.net/keys/example#/11111111111111111111111111111111"
  "azurerm*secret{_,.}id"                                          = "https://example.vault.azure.net/secrets/example#/11111111111111111111111111111111"
  "azurerm*subnet{_,.,_resource_}id"                               = "~.Network/virtualNetworks/example/subnets/example#"
  "azurerm*{virtual_network,vnet}{_,.,_resource_}id"               = "~.Network/virtualNetworks/example#"
  "azurerm*{network_security_group,nsg}{_,.,_resource_}id"         = "~.Network/networkSecurityGroups/example#"
  "azurerm*route_table{_,.,_resource_}id"                          = "~.Network/routeTables/example#"
  "azurerm*public_ip{,_address}{_,.,_resource_}id"                 = "~.Network/publicIPAddresses/example#"
  "azurerm*public_ip_prefix{_,.,_resource_}id"                     = "~.Network/publicIPPrefixes/example#"
  "azurerm*network_interface{_,.,_resource_}id"                    = "~.Network/networkInterfaces/example#"
  "azurerm*private_dns_zone{_,.,_resource_}id"                     = "~.Network/privateDnsZones/example#"
  "azurerm*dns_zone{_,.,_resource_}id"                             = "~.Network/dnsZones/example#"
  "azurerm*nat_gateway{_,.,_resource_}id"                          = "~.Network/natGateways/example#"
  "azurerm*{application_,app_,.}gateway{_,.,_resource_}id"         = "~.Network/applicationGateways/example#"
  "azurerm*{lb,loadbalancer,load_balancer}{_,.,_resource_}id"      = "~.Network/loadBalancers/example#"
  "azurerm*firewall_policy{_,.,_resource_}id"                      = "~.Network/firewallPolicies/example#"
  "azurerm*ddos*plan{_,.,_resource_}id"                            = "~.Network/ddosProtectionPlans/example#"
  "azurerm*workspace{_,.,_resource_}id"                            = "~.OperationalInsights/workspaces/example#"
  "azurerm*storage_account{_,.,_resource_}id"                      = "~.Storage/storageAccounts/example#"
  "azurerm*storage_container{_,.,_resource_}id"                    = "~.Storage/storageAccounts/example/blobServices/default/containers/example#"
  "azurerm*{key_vault,keyvault}{_,.,_resource_}id"                 = "~.KeyVault/vaults/example#"
  "azurerm*identity{_,.,_resource_}id"                             = "~.ManagedIdentity/userAssignedIdentities/example#"
  "azurerm*{kubernetes_cluster,aks,aks_cluster}{_,.,_resource_}id" = "~.ContainerService/managedClusters/example#"
  "azurerm*{registry,acr}{_,.,_resource_}id"                       = "~.ContainerRegistry/registries/example#"
  "azurerm*service_plan{_,.,_resource_}id"                         = "~.Web/serverfarms/example#"
  "azurerm*{virtual_machine,vm}{_,.,_resource_}id"                 = "~.Compute/virtualMachines/example#"
  "azurerm*disk_encryption_set{_,.,_resource_}id"                  = "~.Compute/diskEncryptionSets/example#"
  "azurerm*proximity_placement_group{_,.,_resource_}id"            = "~.Compute/proximityPlacementGroups/example#"
  "azurerm*action_group{_,.,_resource_}id"                         = "~.Insights/actionGroups/example#"
  "azurerm*application_insights{_,.,_resource_}id"                 = "~.Insights/components/example#"
  "azurerm*servicebus_namespace{_,.,_resource_}id"                 = "~.ServiceBus/namespaces/example#"
  "azurerm*eventhub_namespace{_,.,_resource_}id"                   = "~.EventHub/namespaces/example#"
  "azurerm*data_factory{_,.,_resource_}id"                         = "~.DataFactory/factories/example#"
  "azurerm*{sql,mssql}_server{_,.,_resource_}id"                   = "~.Sql/servers/example#"
  "*account_id"                                                    = "1234567890##"
  "*billing_account*"                                              = "1111##-111111-111111"
  "*{org,organization,folder}_id"                                  = "1234567890##"
  "*{tenant,subscription,client,object,principal}_id"              = "111111##-1111-1111-1111-111111111111"
  "azurerm*.{*_,}id"                                               = "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/example#"
  "azuread*.{*_,}{id,owner,member}"                                = "222222##-2222-2222-2222-222222222222"
  "azuread*.*{principal_name,upn}"                                 = "example#@example.com"
  "azuread*.*{homepage,reply_url,redirect_uri}"                    = "https://example#.example.com/app"
  "*ipv6*cidr*"                                                    = "2001:db8:#::/56"
  "*vpc{_,.}id"                                                    = "vpc-012345##"
  "*subnet*{_,.}id"                                                = "subnet-012345##"
  "*security_group*"                                               = "sg-012345##"
  "*ami{,_id,.id}"                                                 = "ami-012345##"
  "*{cidr*,_range,_prefix_list,address_space,address_prefix}"      = "10.#.0.0/16"
  "*{.,_}{ip,ip_address}"                                          = "10.0.0.#"
  "aws_availability_zones.*"                                       = "us-east-1^"
  "*availability_zone"                                             = "us-east-1^"
  "{azurerm,azure}*.*{location,region}"                            = "westeurope"
  "google*.*{region,location}"                                     = "us-central1"
  "google*.*zone"                                                  = "us-central1-^"
  "*region"                                                        = "us-east-1"
  "*location"                                                      = "westeurope"
  "*{email,service_account}"                                       = "example#@example.com"
  "*{url,endpoint,uri,issuer}"                                     = "https://example#.example.com"
  "*{domain,domain_name,host,hostname,fqdn,dns_name}"              = "example#.example.com"
  "*{policy,json,document}"                                        = "{\"Version\":\"2012-10-17\",\"Statement\":[]}"
  "*{password,secret,token}*"                                      = "Example-password-#"
  "*instance_type"                                                 = "t3.micro"
  "*version"                                                       = "1.0.#"
  "*port"                                                          = "80##"
  "*{count,size,replica,number,days,ttl,revision}"                 = "2"
  "*{enable,create}*"                                              = "true"
  "*project{,_id}"                                                 = "example-project"
  "*"                                                              = "example#"
}
