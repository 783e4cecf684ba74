# Written from the provider's source at 2.99.0 and 3.62.1, and checked with builds of both.
provider = "hashicorp/azurerm"
since    = "3.0.0"

rule "analysis-services-server-case" {
  resource = "azurerm_analysis_services_server"
  why      = "These values are now case-sensitive."

  advise {
    set      = "querypool_connection_mode"
    matching = "{ALL,READONLY,Readonly,all,readonly}"
    remedy   = "Spell it as one of `All`, `ReadOnly`."
  }
}

rule "app-service-certificate-order-case" {
  resource = "azurerm_app_service_certificate_order"
  why      = "These values are now case-sensitive."

  advise {
    set      = "product_type"
    matching = "{STANDARD,WILDCARD,Wildcard,standard,wildcard}"
    remedy   = "Spell it as one of `Standard`, `WildCard`."
  }
}

rule "app-service-case" {
  resource = "azurerm_app_service{,_slot}"
  why      = "These values are now case-sensitive."

  advise {
    set      = "site_config.dotnet_framework_version"
    matching = "{V2.0,V4.0,V5.0,V6.0}"
    remedy   = "Spell it as one of `v2.0`, `v4.0`, `v5.0`, `v6.0`."
  }

  advise {
    set      = "site_config.java_container"
    matching = "{Java,Jetty,Tomcat,java,jetty,tomcat}"
    remedy   = "Spell it as one of `JAVA`, `JETTY`, `TOMCAT`."
  }

  advise {
    set      = "site_config.managed_pipeline_mode"
    matching = "{CLASSIC,INTEGRATED,classic,integrated}"
    remedy   = "Spell it as one of `Classic`, `Integrated`."
  }
}

rule "application-gateway-case" {
  resource = "azurerm_application_gateway"
  why      = "These values are now case-sensitive."

  advise {
    set      = "backend_http_settings.cookie_based_affinity"
    matching = "{DISABLED,ENABLED,disabled,enabled}"
    remedy   = "Spell it as one of `Enabled`, `Disabled`."
  }

  advise {
    set      = "backend_http_settings.protocol"
    matching = "{HTTP,HTTPS,http,https}"
    remedy   = "Spell it as one of `Http`, `Https`."
  }

  advise {
    set      = "frontend_ip_configuration.private_ip_address_allocation"
    matching = "{DYNAMIC,STATIC,dynamic,static}"
    remedy   = "Spell it as one of `Dynamic`, `Static`."
  }

  advise {
    set      = "http_listener.protocol"
    matching = "{HTTP,HTTPS,http,https}"
    remedy   = "Spell it as one of `Http`, `Https`."
  }

  advise {
    set      = "private_link_configuration.ip_configuration.private_ip_address_allocation"
    matching = "{DYNAMIC,STATIC,dynamic,static}"
    remedy   = "Spell it as one of `Dynamic`, `Static`."
  }

  advise {
    set      = "probe.protocol"
    matching = "{HTTP,HTTPS,http,https}"
    remedy   = "Spell it as one of `Http`, `Https`."
  }

  advise {
    set      = "sku.name"
    matching = "{STANDARD_LARGE,STANDARD_MEDIUM,STANDARD_SMALL,STANDARD_V2,Standard_large,Standard_medium,Standard_small,WAF_LARGE,WAF_MEDIUM,WAF_V2,Waf_large,Waf_medium,Waf_v2,standard_large,standard_medium,standard_small,standard_v2,waf_large,waf_medium,waf_v2}"
    remedy   = <<-TEXT
      Spell it as one of `Standard_Small`, `Standard_Medium`, `Standard_Large`, `Standard_v2`, `WAF_Large`,
      `WAF_Medium`, `WAF_v2`.
    TEXT
  }

  advise {
    set      = "sku.tier"
    matching = "{STANDARD,STANDARD_V2,WAF_V2,Waf,Waf_v2,standard,standard_v2,waf,waf_v2}"
    remedy   = "Spell it as one of `Standard`, `Standard_v2`, `WAF`, `WAF_v2`."
  }

  advise {
    set      = "waf_configuration.firewall_mode"
    matching = "{DETECTION,PREVENTION,detection,prevention}"
    remedy   = "Spell it as one of `Detection`, `Prevention`."
  }
}

rule "automation-runbook-case" {
  resource = "azurerm_automation_runbook"
  why      = "These values are now case-sensitive."

  advise {
    set      = "runbook_type"
    matching = "{GRAPH,GRAPHPOWERSHELL,GRAPHPOWERSHELLWORKFLOW,Graphpowershell,Graphpowershellworkflow,POWERSHELL,POWERSHELLWORKFLOW,PYTHON2,PYTHON3,Powershell,Powershellworkflow,SCRIPT,graph,graphpowershell,graphpowershellworkflow,powershell,powershellworkflow,python2,python3,script}"
    remedy   = <<-TEXT
      Spell it as one of `Graph`, `GraphPowerShell`, `GraphPowerShellWorkflow`, `PowerShell`, `Python2`, `Python3`,
      `PowerShellWorkflow`, `Script`.
    TEXT
  }
}

rule "automation-schedule-case" {
  resource = "azurerm_automation_schedule"
  why      = "These values are now case-sensitive."

  advise {
    set      = "frequency"
    matching = "{DAY,HOUR,MONTH,ONETIME,Onetime,WEEK,day,hour,month,onetime,week}"
    remedy   = "Spell it as one of `Day`, `Hour`, `Month`, `OneTime`, `Week`."
  }

  advise {
    set      = "monthly_occurrence.day"
    matching = "{FRIDAY,MONDAY,SATURDAY,SUNDAY,THURSDAY,TUESDAY,WEDNESDAY,friday,monday,saturday,sunday,thursday,tuesday,wednesday}"
    remedy   = "Spell it as one of `Monday`, `Tuesday`, `Wednesday`, `Thursday`, `Friday`, `Saturday`, `Sunday`."
  }

  advise {
    set      = "week_days"
    matching = "{FRIDAY,MONDAY,SATURDAY,SUNDAY,THURSDAY,TUESDAY,WEDNESDAY,friday,monday,saturday,sunday,thursday,tuesday,wednesday}"
    remedy   = "Spell it as one of `Monday`, `Tuesday`, `Wednesday`, `Thursday`, `Friday`, `Saturday`, `Sunday`."
  }
}

rule "backup-policy-file-share-case" {
  resource = "azurerm_backup_policy_file_share"
  why      = "These values are now case-sensitive."

  advise {
    set      = "retention_monthly.weeks"
    matching = "{FIRST,FOURTH,LAST,SECOND,THIRD,first,fourth,last,second,third}"
    remedy   = "Spell it as one of `First`, `Second`, `Third`, `Fourth`, `Last`."
  }

  advise {
    set      = "retention_yearly.weeks"
    matching = "{FIRST,FOURTH,LAST,SECOND,THIRD,first,fourth,last,second,third}"
    remedy   = "Spell it as one of `First`, `Second`, `Third`, `Fourth`, `Last`."
  }
}

rule "backup-policy-vm-case" {
  resource = "azurerm_backup_policy_vm"
  why      = "These values are now case-sensitive."

  advise {
    set      = "backup.frequency"
    matching = "{DAILY,HOURLY,WEEKLY,daily,hourly,weekly}"
    remedy   = "Spell it as one of `Hourly`, `Daily`, `Weekly`."
  }

  advise {
    set      = "retention_monthly.weeks"
    matching = "{FIRST,FOURTH,LAST,SECOND,THIRD,first,fourth,last,second,third}"
    remedy   = "Spell it as one of `First`, `Second`, `Third`, `Fourth`, `Last`."
  }

  advise {
    set      = "retention_yearly.weeks"
    matching = "{FIRST,FOURTH,LAST,SECOND,THIRD,first,fourth,last,second,third}"
    remedy   = "Spell it as one of `First`, `Second`, `Third`, `Fourth`, `Last`."
  }
}

rule "cdn-endpoint-case" {
  resource = "azurerm_cdn_endpoint"
  why      = "These values are now case-sensitive."

  advise {
    set      = "geo_filter.action"
    matching = "{ALLOW,BLOCK,allow,block}"
    remedy   = "Spell it as one of `Allow`, `Block`."
  }

  advise {
    set      = "optimization_type"
    matching = "{DYNAMICSITEACCELERATION,Dynamicsiteacceleration,GENERALMEDIASTREAMING,GENERALWEBDELIVERY,Generalmediastreaming,Generalwebdelivery,LARGEFILEDOWNLOAD,Largefiledownload,VIDEOONDEMANDMEDIASTREAMING,Videoondemandmediastreaming,dynamicsiteacceleration,generalmediastreaming,generalwebdelivery,largefiledownload,videoondemandmediastreaming}"
    remedy   = <<-TEXT
      Spell it as one of `DynamicSiteAcceleration`, `GeneralMediaStreaming`, `GeneralWebDelivery`,
      `LargeFileDownload`, `VideoOnDemandMediaStreaming`.
    TEXT
  }
}

rule "cdn-profile-case" {
  resource = "azurerm_cdn_profile"
  why      = "These values are now case-sensitive."

  advise {
    set      = "sku"
    matching = "{PREMIUM_VERIZON,Premium_verizon,STANDARD_AKAMAI,STANDARD_CHINACDN,STANDARD_MICROSOFT,STANDARD_VERIZON,Standard_akamai,Standard_chinacdn,Standard_microsoft,Standard_verizon,premium_verizon,standard_akamai,standard_chinacdn,standard_microsoft,standard_verizon}"
    remedy   = <<-TEXT
      Spell it as one of `Standard_Akamai`, `Standard_ChinaCdn`, `Standard_Verizon`, `Standard_Microsoft`,
      `Premium_Verizon`.
    TEXT
  }
}

rule "container-group-case" {
  resource = "azurerm_container_group"
  why      = "These values are now case-sensitive."

  advise {
    set      = "ip_address_type"
    matching = "{NONE,PRIVATE,PUBLIC,none,private,public}"
    remedy   = "Spell it as one of `Public`, `Private`, `None`."
  }

  advise {
    set      = "os_type"
    matching = "{LINUX,WINDOWS,linux,windows}"
    remedy   = "Spell it as one of `Windows`, `Linux`."
  }

  advise {
    set      = "restart_policy"
    matching = "{ALWAYS,NEVER,ONFAILURE,Onfailure,always,never,onfailure}"
    remedy   = "Spell it as one of `Always`, `Never`, `OnFailure`."
  }
}

rule "container-registry-case" {
  resource = "azurerm_container_registry"
  why      = "These values are now case-sensitive."

  advise {
    set      = "sku"
    matching = "{BASIC,PREMIUM,STANDARD,basic,premium,standard}"
    remedy   = "Spell it as one of `Basic`, `Standard`, `Premium`."
  }
}

rule "cosmosdb-account-case" {
  resource = "azurerm_cosmosdb_account"
  why      = "These values are now case-sensitive."

  advise {
    set      = "consistency_policy.consistency_level"
    matching = "{BOUNDEDSTALENESS,Boundedstaleness,CONSISTENTPREFIX,Consistentprefix,EVENTUAL,SESSION,STRONG,boundedstaleness,consistentprefix,eventual,session,strong}"
    remedy   = "Spell it as one of `BoundedStaleness`, `ConsistentPrefix`, `Eventual`, `Session`, `Strong`."
  }

  advise {
    set      = "kind"
    matching = "{GLOBALDOCUMENTDB,Globaldocumentdb,MONGODB,Mongodb,PARSE,globaldocumentdb,mongodb,parse}"
    remedy   = "Spell it as one of `GlobalDocumentDB`, `MongoDB`, `Parse`."
  }

  advise {
    set      = "offer_type"
    matching = "{STANDARD,standard}"
    remedy   = "Spell it as one of `Standard`."
  }
}

rule "dns-caa-record-case" {
  resource = "azurerm_dns_caa_record"
  why      = "These values are now case-sensitive."

  advise {
    set      = "record.tag"
    matching = "{IODEF,ISSUE,ISSUEWILD,Iodef,Issue,Issuewild}"
    remedy   = "Spell it as one of `issue`, `issuewild`, `iodef`."
  }
}

rule "eventhub-case" {
  resource = "azurerm_eventhub"
  why      = "These values are now case-sensitive."

  advise {
    set      = "capture_description.encoding"
    matching = "{AVRO,AVRODEFLATE,Avrodeflate,avro,avrodeflate}"
    remedy   = "Spell it as one of `Avro`, `AvroDeflate`."
  }
}

rule "eventhub-namespace-case" {
  resource = "azurerm_eventhub_namespace"
  why      = "These values are now case-sensitive."

  advise {
    set      = "sku"
    matching = "{BASIC,PREMIUM,STANDARD,basic,premium,standard}"
    remedy   = "Spell it as one of `Basic`, `Standard`, `Premium`."
  }
}

rule "express-route-circuit-case" {
  resource = "azurerm_express_route_circuit"
  why      = "These values are now case-sensitive."

  advise {
    set      = "sku.family"
    matching = "{METEREDDATA,Metereddata,UNLIMITEDDATA,Unlimiteddata,metereddata,unlimiteddata}"
    remedy   = "Spell it as one of `MeteredData`, `UnlimitedData`."
  }

  advise {
    set      = "sku.tier"
    matching = "{BASIC,LOCAL,PREMIUM,STANDARD,basic,local,premium,standard}"
    remedy   = "Spell it as one of `Basic`, `Local`, `Standard`, `Premium`."
  }
}

rule "function-app-case" {
  resource = "azurerm_function_app{,_slot}"
  why      = "These values are now case-sensitive."

  advise {
    set      = "site_config.dotnet_framework_version"
    matching = "{V4.0,V5.0,V6.0}"
    remedy   = "Spell it as one of `v4.0`, `v5.0`, `v6.0`."
  }
}

rule "image-case" {
  resource = "azurerm_image"
  why      = "These values are now case-sensitive."

  advise {
    set      = "data_disk.caching"
    matching = "{NONE,READONLY,READWRITE,Readonly,Readwrite,none,readonly,readwrite}"
    remedy   = "Spell it as one of `None`, `ReadOnly`, `ReadWrite`."
  }

  advise {
    set      = "os_disk.caching"
    matching = "{NONE,READONLY,READWRITE,Readonly,Readwrite,none,readonly,readwrite}"
    remedy   = "Spell it as one of `None`, `ReadOnly`, `ReadWrite`."
  }

  advise {
    set      = "os_disk.os_state"
    matching = "{GENERALIZED,SPECIALIZED,generalized,specialized}"
    remedy   = "Spell it as one of `Generalized`, `Specialized`."
  }

  advise {
    set      = "os_disk.os_type"
    matching = "{LINUX,WINDOWS,linux,windows}"
    remedy   = "Spell it as one of `Linux`, `Windows`."
  }
}

rule "iotcentral-application-case" {
  resource = "azurerm_iotcentral_application"
  why      = "These values are now case-sensitive."

  advise {
    set      = "sku"
    matching = "{St0,St1,St2,st0,st1,st2}"
    remedy   = "Spell it as one of `ST1`, `ST2`, `ST0`."
  }
}

rule "iothub-case" {
  resource = "azurerm_iothub"
  why      = "These values are now case-sensitive."

  advise {
    set      = "endpoint.encoding"
    matching = "{AVRO,AVRODEFLATE,Avrodeflate,Json,avro,avrodeflate,json}"
    remedy   = "Spell it as one of `Avro`, `AvroDeflate`, `JSON`."
  }
}

rule "key-vault-case" {
  resource = "azurerm_key_vault"
  why      = "These values are now case-sensitive."

  advise {
    set      = "access_policy.certificate_permissions"
    matching = "{BACKUP,CREATE,DELETE,DELETEISSUERS,Deleteissuers,GET,GETISSUERS,Getissuers,IMPORT,LIST,LISTISSUERS,Listissuers,MANAGECONTACTS,MANAGEISSUERS,Managecontacts,Manageissuers,PURGE,RECOVER,RESTORE,SETISSUERS,Setissuers,UPDATE,backup,create,delete,deleteissuers,get,getissuers,import,list,listissuers,managecontacts,manageissuers,purge,recover,restore,setissuers,update}"
    remedy   = <<-TEXT
      Spell it as one of `Backup`, `Create`, `Delete`, `DeleteIssuers`, `Get`, `GetIssuers`, `Import`, `List`,
      `ListIssuers`, `ManageContacts`, `ManageIssuers`, `Purge`, `Recover`, `Restore`, `SetIssuers`, `Update`.
    TEXT
  }

  advise {
    set      = "access_policy.key_permissions"
    matching = "{BACKUP,CREATE,DECRYPT,DELETE,ENCRYPT,GET,IMPORT,LIST,PURGE,RECOVER,RESTORE,SIGN,UNWRAPKEY,UPDATE,Unwrapkey,VERIFY,WRAPKEY,Wrapkey,backup,create,decrypt,delete,encrypt,get,import,list,purge,recover,restore,sign,unwrapkey,update,verify,wrapkey}"
    remedy   = <<-TEXT
      Spell it as one of `Backup`, `Create`, `Decrypt`, `Delete`, `Encrypt`, `Get`, `Import`, `List`, `Purge`,
      `Recover`, `Restore`, `Sign`, `UnwrapKey`, `Update`, `Verify`, `WrapKey`.
    TEXT
  }

  advise {
    set      = "access_policy.secret_permissions"
    matching = "{BACKUP,DELETE,GET,LIST,PURGE,RECOVER,RESTORE,SET,backup,delete,get,list,purge,recover,restore,set}"
    remedy   = "Spell it as one of `Backup`, `Delete`, `Get`, `List`, `Purge`, `Recover`, `Restore`, `Set`."
  }

  advise {
    set      = "access_policy.storage_permissions"
    matching = "{BACKUP,DELETE,DELETESAS,Deletesas,GET,GETSAS,Getsas,LIST,LISTSAS,Listsas,PURGE,RECOVER,REGENERATEKEY,RESTORE,Regeneratekey,SET,SETSAS,Setsas,UPDATE,backup,delete,deletesas,get,getsas,list,listsas,purge,recover,regeneratekey,restore,set,setsas,update}"
    remedy   = <<-TEXT
      Spell it as one of `Backup`, `Delete`, `DeleteSAS`, `Get`, `GetSAS`, `List`, `ListSAS`, `Purge`, `Recover`,
      `RegenerateKey`, `Restore`, `Set`, `SetSAS`, `Update`.
    TEXT
  }
}

rule "key-vault-access-policy-case" {
  resource = "azurerm_key_vault_access_policy"
  why      = "These values are now case-sensitive."

  advise {
    set      = "certificate_permissions"
    matching = "{BACKUP,CREATE,DELETE,DELETEISSUERS,Deleteissuers,GET,GETISSUERS,Getissuers,IMPORT,LIST,LISTISSUERS,Listissuers,MANAGECONTACTS,MANAGEISSUERS,Managecontacts,Manageissuers,PURGE,RECOVER,RESTORE,SETISSUERS,Setissuers,UPDATE,backup,create,delete,deleteissuers,get,getissuers,import,list,listissuers,managecontacts,manageissuers,purge,recover,restore,setissuers,update}"
    remedy   = <<-TEXT
      Spell it as one of `Backup`, `Create`, `Delete`, `DeleteIssuers`, `Get`, `GetIssuers`, `Import`, `List`,
      `ListIssuers`, `ManageContacts`, `ManageIssuers`, `Purge`, `Recover`, `Restore`, `SetIssuers`, `Update`.
    TEXT
  }

  advise {
    set      = "key_permissions"
    matching = "{BACKUP,CREATE,DECRYPT,DELETE,ENCRYPT,GET,IMPORT,LIST,PURGE,RECOVER,RESTORE,SIGN,UNWRAPKEY,UPDATE,Unwrapkey,VERIFY,WRAPKEY,Wrapkey,backup,create,decrypt,delete,encrypt,get,import,list,purge,recover,restore,sign,unwrapkey,update,verify,wrapkey}"
    remedy   = <<-TEXT
      Spell it as one of `Backup`, `Create`, `Decrypt`, `Delete`, `Encrypt`, `Get`, `Import`, `List`, `Purge`,
      `Recover`, `Restore`, `Sign`, `UnwrapKey`, `Update`, `Verify`, `WrapKey`.
    TEXT
  }

  advise {
    set      = "secret_permissions"
    matching = "{BACKUP,DELETE,GET,LIST,PURGE,RECOVER,RESTORE,SET,backup,delete,get,list,purge,recover,restore,set}"
    remedy   = "Spell it as one of `Backup`, `Delete`, `Get`, `List`, `Purge`, `Recover`, `Restore`, `Set`."
  }

  advise {
    set      = "storage_permissions"
    matching = "{BACKUP,DELETE,DELETESAS,Deletesas,GET,GETSAS,Getsas,LIST,LISTSAS,Listsas,PURGE,RECOVER,REGENERATEKEY,RESTORE,Regeneratekey,SET,SETSAS,Setsas,UPDATE,backup,delete,deletesas,get,getsas,list,listsas,purge,recover,regeneratekey,restore,set,setsas,update}"
    remedy   = <<-TEXT
      Spell it as one of `Backup`, `Delete`, `DeleteSAS`, `Get`, `GetSAS`, `List`, `ListSAS`, `Purge`, `Recover`,
      `RegenerateKey`, `Restore`, `Set`, `SetSAS`, `Update`.
    TEXT
  }
}

rule "key-vault-certificate-case" {
  resource = "azurerm_key_vault_certificate"
  why      = "These values are now case-sensitive."

  advise {
    set      = "certificate_policy.key_properties.key_type"
    matching = "{Ec,Ec-hsm,OCT,Oct,Rsa,Rsa-hsm,ec,ec-hsm,rsa,rsa-hsm}"
    remedy   = "Spell it as one of `EC`, `EC-HSM`, `RSA`, `RSA-HSM`, `oct`."
  }
}

rule "kubernetes-cluster-case" {
  resource = "azurerm_kubernetes_cluster"
  why      = "These values are now case-sensitive."

  advise {
    set      = "network_profile.load_balancer_sku"
    matching = "{BASIC,Basic,STANDARD,Standard}"
    remedy   = "Spell it as one of `basic`, `standard`."
  }
}

rule "lb-case" {
  resource = "azurerm_lb"
  why      = "These values are now case-sensitive."

  advise {
    set      = "sku"
    matching = "{BASIC,GATEWAY,STANDARD,basic,gateway,standard}"
    remedy   = "Spell it as one of `Basic`, `Standard`, `Gateway`."
  }
}

rule "lb-probe-case" {
  resource = "azurerm_lb_probe"
  why      = "These values are now case-sensitive."

  advise {
    set      = "protocol"
    matching = "{HTTP,HTTPS,TCP,http,https,tcp}"
    remedy   = "Spell it as one of `Http`, `Https`, `Tcp`."
  }
}

rule "lb-rule-case" {
  resource = "azurerm_lb_{nat_pool,nat_rule,rule}"
  why      = "These values are now case-sensitive."

  advise {
    set      = "protocol"
    matching = "{ALL,TCP,UDP,all,tcp,udp}"
    remedy   = "Spell it as one of `All`, `Tcp`, `Udp`."
  }
}

rule "log-analytics-datasource-windows-event-case" {
  resource = "azurerm_log_analytics_datasource_windows_event"
  why      = "These values are now case-sensitive."

  advise {
    set      = "event_types"
    matching = "{ERROR,INFORMATION,WARNING,error,information,warning}"
    remedy   = "Spell it as one of `Error`, `Warning`, `Information`."
  }
}

rule "log-analytics-workspace-case" {
  resource = "azurerm_log_analytics_workspace"
  why      = "These values are now case-sensitive."

  advise {
    set      = "sku"
    matching = "{CAPACITYRESERVATION,Capacityreservation,FREE,PERGB2018,PERNODE,PREMIUM,Pergb2018,Pernode,STANDALONE,STANDARD,UNLIMITED,capacityreservation,free,pergb2018,pernode,premium,standalone,standard,unlimited}"
    remedy   = <<-TEXT
      Spell it as one of `Free`, `PerGB2018`, `PerNode`, `Premium`, `Standalone`, `Standard`, `CapacityReservation`,
      `Unlimited`.
    TEXT
  }
}

rule "logic-app-integration-account-batch-configuration-case" {
  resource = "azurerm_logic_app_integration_account_batch_configuration"
  why      = "These values are now case-sensitive."

  advise {
    set      = "release_criteria.recurrence.frequency"
    matching = "{DAY,HOUR,MINUTE,MONTH,NOTSPECIFIED,Notspecified,SECOND,WEEK,YEAR,day,hour,minute,month,notspecified,second,week,year}"
    remedy   = "Spell it as one of `Day`, `Hour`, `Minute`, `Month`, `NotSpecified`, `Second`, `Week`, `Year`."
  }

  advise {
    set      = "release_criteria.recurrence.schedule.monthly.weekday"
    matching = "{FRIDAY,MONDAY,SATURDAY,SUNDAY,THURSDAY,TUESDAY,WEDNESDAY,friday,monday,saturday,sunday,thursday,tuesday,wednesday}"
    remedy   = "Spell it as one of `Friday`, `Monday`, `Saturday`, `Sunday`, `Thursday`, `Tuesday`, `Wednesday`."
  }

  advise {
    set      = "release_criteria.recurrence.schedule.week_days"
    matching = "{FRIDAY,MONDAY,SATURDAY,SUNDAY,THURSDAY,TUESDAY,WEDNESDAY,friday,monday,saturday,sunday,thursday,tuesday,wednesday}"
    remedy   = "Spell it as one of `Friday`, `Monday`, `Saturday`, `Sunday`, `Thursday`, `Tuesday`, `Wednesday`."
  }
}

rule "logic-app-standard-case" {
  resource = "azurerm_logic_app_standard"
  why      = "These values are now case-sensitive."

  advise {
    set      = "connection_string.type"
    matching = "{APIHUB,Apihub,CUSTOM,DOCDB,Docdb,EVENTHUB,Eventhub,MYSQL,Mysql,NOTIFICATIONHUB,Notificationhub,POSTGRESQL,Postgresql,REDISCACHE,Rediscache,SERVICEBUS,SQLAZURE,SQLSERVER,Servicebus,Sqlazure,Sqlserver,apihub,custom,docdb,eventhub,mysql,notificationhub,postgresql,rediscache,servicebus,sqlazure,sqlserver}"
    remedy   = <<-TEXT
      Spell it as one of `ApiHub`, `Custom`, `DocDb`, `EventHub`, `MySql`, `NotificationHub`, `PostgreSQL`,
      `RedisCache`, `ServiceBus`, `SQLAzure`, `SQLServer`.
    TEXT
  }

  advise {
    set      = "site_config.dotnet_framework_version"
    matching = "{V4.0,V5.0,V6.0}"
    remedy   = "Spell it as one of `v4.0`, `v5.0`, `v6.0`."
  }
}

rule "managed-disk-case" {
  resource = "azurerm_managed_disk"
  why      = "These values are now case-sensitive."

  advise {
    set      = "os_type"
    matching = "{LINUX,WINDOWS,linux,windows}"
    remedy   = "Spell it as one of `Windows`, `Linux`."
  }
}

rule "media-services-account-case" {
  resource = "azurerm_media_services_account"
  why      = "These values are now case-sensitive."

  advise {
    set      = "key_delivery_access_control.default_action"
    matching = "{ALLOW,DENY,allow,deny}"
    remedy   = "Spell it as one of `Deny`, `Allow`."
  }

  advise {
    set      = "storage_authentication_type"
    matching = "{MANAGEDIDENTITY,Managedidentity,SYSTEM,managedidentity,system}"
    remedy   = "Spell it as one of `System`, `ManagedIdentity`."
  }
}

rule "monitor-autoscale-setting-case" {
  resource = "azurerm_monitor_autoscale_setting"
  why      = "These values are now case-sensitive."

  advise {
    set      = "profile.recurrence.days"
    matching = "{FRIDAY,MONDAY,SATURDAY,SUNDAY,THURSDAY,TUESDAY,WEDNESDAY,friday,monday,saturday,sunday,thursday,tuesday,wednesday}"
    remedy   = "Spell it as one of `Monday`, `Tuesday`, `Wednesday`, `Thursday`, `Friday`, `Saturday`, `Sunday`."
  }

  advise {
    set      = "profile.rule.metric_trigger.operator"
    matching = "{EQUALS,GREATERTHAN,GREATERTHANOREQUAL,Greaterthan,Greaterthanorequal,LESSTHAN,LESSTHANOREQUAL,Lessthan,Lessthanorequal,NOTEQUALS,Notequals,equals,greaterthan,greaterthanorequal,lessthan,lessthanorequal,notequals}"
    remedy   = <<-TEXT
      Spell it as one of `Equals`, `GreaterThan`, `GreaterThanOrEqual`, `LessThan`, `LessThanOrEqual`, `NotEquals`.
    TEXT
  }

  advise {
    set      = "profile.rule.metric_trigger.statistic"
    matching = "{AVERAGE,MAX,MIN,SUM,average,max,min,sum}"
    remedy   = "Spell it as one of `Average`, `Max`, `Min`, `Sum`."
  }

  advise {
    set      = "profile.rule.metric_trigger.time_aggregation"
    matching = "{AVERAGE,COUNT,LAST,MAXIMUM,MINIMUM,TOTAL,average,count,last,maximum,minimum,total}"
    remedy   = "Spell it as one of `Average`, `Count`, `Maximum`, `Minimum`, `Total`, `Last`."
  }

  advise {
    set      = "profile.rule.scale_action.direction"
    matching = "{DECREASE,INCREASE,decrease,increase}"
    remedy   = "Spell it as one of `Decrease`, `Increase`."
  }

  advise {
    set      = "profile.rule.scale_action.type"
    matching = "{CHANGECOUNT,Changecount,EXACTCOUNT,Exactcount,PERCENTCHANGECOUNT,Percentchangecount,SERVICEALLOWEDNEXTVALUE,Serviceallowednextvalue,changecount,exactcount,percentchangecount,serviceallowednextvalue}"
    remedy   = "Spell it as one of `ChangeCount`, `ExactCount`, `PercentChangeCount`, `ServiceAllowedNextValue`."
  }
}

rule "mssql-database-case" {
  resource = "azurerm_mssql_database"
  why      = "These values are now case-sensitive."

  advise {
    set      = "threat_detection_policy.disabled_alerts"
    matching = "{ACCESS_ANOMALY,Access_anomaly,SQL_INJECTION,SQL_INJECTION_VULNERABILITY,Sql_injection,Sql_injection_vulnerability,access_anomaly,sql_injection,sql_injection_vulnerability}"
    remedy   = "Spell it as one of `Sql_Injection`, `Sql_Injection_Vulnerability`, `Access_Anomaly`."
  }

  advise {
    set      = "threat_detection_policy.email_account_admins"
    matching = "{DISABLED,ENABLED,disabled,enabled}"
    remedy   = "Spell it as one of `Disabled`, `Enabled`."
  }

  advise {
    set      = "threat_detection_policy.state"
    matching = "{DISABLED,ENABLED,NEW,disabled,enabled,new}"
    remedy   = "Spell it as one of `Disabled`, `Enabled`, `New`."
  }
}

rule "mssql-elasticpool-case" {
  resource = "azurerm_mssql_elasticpool"
  why      = "These values are now case-sensitive."

  advise {
    set      = "sku.family"
    matching = "{Dc,FSV2,GEN4,GEN5,dc,fsv2,gen4,gen5}"
    remedy   = "Spell it as one of `Gen4`, `Gen5`, `Fsv2`, `DC`."
  }

  advise {
    set      = "sku.name"
    matching = "{BASICPOOL,BC_GEN4,BC_GEN5,Basicpool,Bc_dc,Bc_gen4,Bc_gen5,GP_FSV2,GP_GEN4,GP_GEN5,Gp_dc,Gp_fsv2,Gp_gen4,Gp_gen5,HS_GEN5,Hs_gen5,PREMIUMPOOL,Premiumpool,STANDARDPOOL,Standardpool,basicpool,bc_dc,bc_gen4,bc_gen5,gp_dc,gp_fsv2,gp_gen4,gp_gen5,hs_gen5,premiumpool,standardpool}"
    remedy   = <<-TEXT
      Spell it as one of `BasicPool`, `StandardPool`, `PremiumPool`, `GP_Gen4`, `GP_Gen5`, `GP_Fsv2`, `GP_DC`,
      `BC_Gen4`, `BC_Gen5`, `BC_DC`, `HS_Gen5`.
    TEXT
  }

  advise {
    set      = "sku.tier"
    matching = "{BASIC,BUSINESSCRITICAL,Businesscritical,GENERALPURPOSE,Generalpurpose,HYPERSCALE,PREMIUM,STANDARD,basic,businesscritical,generalpurpose,hyperscale,premium,standard}"
    remedy   = "Spell it as one of `Basic`, `Standard`, `Premium`, `GeneralPurpose`, `BusinessCritical`, `Hyperscale`."
  }
}

rule "mssql-server-security-alert-policy-case" {
  resource = "azurerm_mssql_server_security_alert_policy"
  why      = "These values are now case-sensitive."

  advise {
    set      = "state"
    matching = "{DISABLED,ENABLED,NEW,disabled,enabled,new}"
    remedy   = "Spell it as one of `Disabled`, `Enabled`, `New`."
  }
}

rule "network-interface-case" {
  resource = "azurerm_network_interface"
  why      = "These values are now case-sensitive."

  advise {
    set      = "ip_configuration.private_ip_address_allocation"
    matching = "{DYNAMIC,STATIC,dynamic,static}"
    remedy   = "Spell it as one of `Dynamic`, `Static`."
  }
}

rule "network-security-group-case" {
  resource = "azurerm_network_security_group"
  why      = "These values are now case-sensitive."

  advise {
    set      = "security_rule.access"
    matching = "{ALLOW,DENY,allow,deny}"
    remedy   = "Spell it as one of `Allow`, `Deny`."
  }

  advise {
    set      = "security_rule.direction"
    matching = "{INBOUND,OUTBOUND,inbound,outbound}"
    remedy   = "Spell it as one of `Inbound`, `Outbound`."
  }

  advise {
    set      = "security_rule.protocol"
    matching = "{AH,ESP,ICMP,TCP,UDP,ah,esp,icmp,tcp,udp}"
    remedy   = "Spell it as one of `Tcp`, `Udp`, `Icmp`, `Ah`, `Esp`."
  }
}

rule "network-security-rule-case" {
  resource = "azurerm_network_security_rule"
  why      = "These values are now case-sensitive."

  advise {
    set      = "access"
    matching = "{ALLOW,DENY,allow,deny}"
    remedy   = "Spell it as one of `Allow`, `Deny`."
  }

  advise {
    set      = "direction"
    matching = "{INBOUND,OUTBOUND,inbound,outbound}"
    remedy   = "Spell it as one of `Inbound`, `Outbound`."
  }

  advise {
    set      = "protocol"
    matching = "{AH,ESP,ICMP,TCP,UDP,ah,esp,icmp,tcp,udp}"
    remedy   = "Spell it as one of `Tcp`, `Udp`, `Icmp`, `Ah`, `Esp`."
  }
}

rule "notification-hub-namespace-case" {
  resource = "azurerm_notification_hub_namespace"
  why      = "These values are now case-sensitive."

  advise {
    set      = "namespace_type"
    matching = "{MESSAGING,NOTIFICATIONHUB,Notificationhub,messaging,notificationhub}"
    remedy   = "Spell it as one of `Messaging`, `NotificationHub`."
  }
}

rule "policy-definition-case" {
  resource = "azurerm_policy_definition"
  why      = "These values are now case-sensitive."

  advise {
    set      = "policy_type"
    matching = "{BUILTIN,Builtin,CUSTOM,NOTSPECIFIED,Notspecified,STATIC,builtin,custom,notspecified,static}"
    remedy   = "Spell it as one of `BuiltIn`, `Custom`, `NotSpecified`, `Static`."
  }
}

rule "public-ip-case" {
  resource = "azurerm_public_ip"
  why      = "These values are now case-sensitive."

  advise {
    set      = "ip_version"
    matching = "{IPV4,IPV6,Ipv4,Ipv6,ipv4,ipv6}"
    remedy   = "Spell it as one of `IPv4`, `IPv6`."
  }

  advise {
    set      = "sku"
    matching = "{BASIC,STANDARD,basic,standard}"
    remedy   = "Spell it as one of `Basic`, `Standard`."
  }
}

rule "public-ip-prefix-case" {
  resource = "azurerm_public_ip_prefix"
  why      = "These values are now case-sensitive."

  advise {
    set      = "ip_version"
    matching = "{IPV4,IPV6,Ipv4,Ipv6,ipv4,ipv6}"
    remedy   = "Spell it as one of `IPv4`, `IPv6`."
  }
}

rule "recovery-services-vault-case" {
  resource = "azurerm_recovery_services_vault"
  why      = "These values are now case-sensitive."

  advise {
    set      = "sku"
    matching = "{Rs0,STANDARD,rs0,standard}"
    remedy   = "Spell it as one of `RS0`, `Standard`."
  }
}

rule "redis-cache-case" {
  resource = "azurerm_redis_cache"
  why      = "These values are now case-sensitive."

  advise {
    set      = "sku_name"
    matching = "{BASIC,PREMIUM,STANDARD,basic,premium,standard}"
    remedy   = "Spell it as one of `Basic`, `Standard`, `Premium`."
  }
}

rule "redis-linked-server-case" {
  resource = "azurerm_redis_linked_server"
  why      = "These values are now case-sensitive."

  advise {
    set      = "server_role"
    matching = "{PRIMARY,SECONDARY,primary,secondary}"
    remedy   = "Spell it as one of `Primary`, `Secondary`."
  }
}

rule "route-case" {
  resource = "azurerm_route"
  why      = "These values are now case-sensitive."

  advise {
    set      = "next_hop_type"
    matching = "{INTERNET,NONE,VIRTUALAPPLIANCE,VIRTUALNETWORKGATEWAY,VNETLOCAL,Virtualappliance,Virtualnetworkgateway,Vnetlocal,internet,none,virtualappliance,virtualnetworkgateway,vnetlocal}"
    remedy   = "Spell it as one of `VirtualNetworkGateway`, `VnetLocal`, `Internet`, `VirtualAppliance`, `None`."
  }
}

rule "route-table-case" {
  resource = "azurerm_route_table"
  why      = "These values are now case-sensitive."

  advise {
    set      = "route.next_hop_type"
    matching = "{INTERNET,NONE,VIRTUALAPPLIANCE,VIRTUALNETWORKGATEWAY,VNETLOCAL,Virtualappliance,Virtualnetworkgateway,Vnetlocal,internet,none,virtualappliance,virtualnetworkgateway,vnetlocal}"
    remedy   = "Spell it as one of `VirtualNetworkGateway`, `VnetLocal`, `Internet`, `VirtualAppliance`, `None`."
  }
}

rule "security-center-automation-case" {
  resource = "azurerm_security_center_automation"
  why      = "These values are now case-sensitive."

  advise {
    set      = "source.rule_set.rule.operator"
    matching = "{CONTAINS,ENDSWITH,EQUALS,Endswith,GREATERTHAN,GREATERTHANOREQUALTO,Greaterthan,Greaterthanorequalto,LESSERTHAN,LESSERTHANOREQUALTO,Lesserthan,Lesserthanorequalto,NOTEQUALS,Notequals,STARTSWITH,Startswith,contains,endswith,equals,greaterthan,greaterthanorequalto,lesserthan,lesserthanorequalto,notequals,startswith}"
    remedy   = <<-TEXT
      Spell it as one of `Contains`, `EndsWith`, `Equals`, `GreaterThan`, `GreaterThanOrEqualTo`, `LesserThan`,
      `LesserThanOrEqualTo`, `NotEquals`, `StartsWith`.
    TEXT
  }

  advise {
    set      = "source.rule_set.rule.property_type"
    matching = "{BOOLEAN,INTEGER,NUMBER,STRING,boolean,integer,number,string}"
    remedy   = "Spell it as one of `Integer`, `String`, `Boolean`, `Number`."
  }
}

rule "servicebus-namespace-case" {
  resource = "azurerm_servicebus_namespace"
  why      = "These values are now case-sensitive."

  advise {
    set      = "sku"
    matching = "{BASIC,PREMIUM,STANDARD,basic,premium,standard}"
    remedy   = "Spell it as one of `Basic`, `Standard`, `Premium`."
  }
}

rule "servicebus-subscription-rule-case" {
  resource = "azurerm_servicebus_subscription_rule"
  why      = "These values are now case-sensitive."

  advise {
    set      = "filter_type"
    matching = "{CORRELATIONFILTER,Correlationfilter,SQLFILTER,Sqlfilter,correlationfilter,sqlfilter}"
    remedy   = "Spell it as one of `SqlFilter`, `CorrelationFilter`."
  }
}

rule "servicebus-topic-case" {
  resource = "azurerm_servicebus_topic"
  why      = "These values are now case-sensitive."

  advise {
    set      = "status"
    matching = "{ACTIVE,DISABLED,active,disabled}"
    remedy   = "Spell it as one of `Active`, `Disabled`."
  }
}

rule "site-recovery-replicated-vm-case" {
  resource = "azurerm_site_recovery_replicated_vm"
  why      = "These values are now case-sensitive."

  advise {
    set      = "managed_disk.target_disk_type"
    matching = "{PREMIUM_LRS,Premium_lrs,STANDARDSSD_LRS,STANDARD_LRS,Standard_lrs,Standardssd_lrs,ULTRASSD_LRS,Ultrassd_lrs,premium_lrs,standard_lrs,standardssd_lrs,ultrassd_lrs}"
    remedy   = "Spell it as one of `Standard_LRS`, `Premium_LRS`, `StandardSSD_LRS`, `UltraSSD_LRS`."
  }

  advise {
    set      = "managed_disk.target_replica_disk_type"
    matching = "{PREMIUM_LRS,Premium_lrs,STANDARDSSD_LRS,STANDARD_LRS,Standard_lrs,Standardssd_lrs,ULTRASSD_LRS,Ultrassd_lrs,premium_lrs,standard_lrs,standardssd_lrs,ultrassd_lrs}"
    remedy   = "Spell it as one of `Standard_LRS`, `Premium_LRS`, `StandardSSD_LRS`, `UltraSSD_LRS`."
  }
}

rule "snapshot-case" {
  resource = "azurerm_snapshot"
  why      = "These values are now case-sensitive."

  advise {
    set      = "create_option"
    matching = "{COPY,IMPORT,copy,import}"
    remedy   = "Spell it as one of `Copy`, `Import`."
  }
}

rule "sql-database-case" {
  resource = "azurerm_sql_database"
  why      = "These values are now case-sensitive."

  advise {
    set      = "create_mode"
    matching = "{COPY,DEFAULT,NONREADABLESECONDARY,Nonreadablesecondary,ONLINESECONDARY,Onlinesecondary,POINTINTIMERESTORE,Pointintimerestore,RECOVERY,RESTORE,RESTORELONGTERMRETENTIONBACKUP,Restorelongtermretentionbackup,copy,default,nonreadablesecondary,onlinesecondary,pointintimerestore,recovery,restore,restorelongtermretentionbackup}"
    remedy   = <<-TEXT
      Spell it as one of `Copy`, `Default`, `NonReadableSecondary`, `OnlineSecondary`, `PointInTimeRestore`,
      `Recovery`, `Restore`, `RestoreLongTermRetentionBackup`.
    TEXT
  }

  advise {
    set      = "edition"
    matching = "{BASIC,BUSINESS,BUSINESSCRITICAL,Businesscritical,DATAWAREHOUSE,Datawarehouse,FREE,GENERALPURPOSE,Generalpurpose,HYPERSCALE,PREMIUM,PREMIUMRS,Premiumrs,STANDARD,STRETCH,SYSTEM,SYSTEM2,WEB,basic,business,businesscritical,datawarehouse,free,generalpurpose,hyperscale,premium,premiumrs,standard,stretch,system,system2,web}"
    remedy   = <<-TEXT
      Spell it as one of `Basic`, `Business`, `BusinessCritical`, `DataWarehouse`, `Free`, `GeneralPurpose`,
      `Hyperscale`, `Premium`, `PremiumRS`, `Standard`, `Stretch`, `System`, `System2`, `Web`.
    TEXT
  }

  advise {
    set      = "import.authentication_type"
    matching = "{ADPASSWORD,Adpassword,Sql,adpassword,sql}"
    remedy   = "Spell it as one of `ADPassword`, `SQL`."
  }

  advise {
    set      = "import.operation_mode"
    matching = "{IMPORT,import}"
    remedy   = "Spell it as one of `Import`."
  }

  advise {
    set      = "import.storage_key_type"
    matching = "{SHAREDACCESSKEY,STORAGEACCESSKEY,Sharedaccesskey,Storageaccesskey,sharedaccesskey,storageaccesskey}"
    remedy   = "Spell it as one of `StorageAccessKey`, `SharedAccessKey`."
  }

  advise {
    set      = "threat_detection_policy.disabled_alerts"
    matching = "{ACCESS_ANOMALY,Access_anomaly,SQL_INJECTION,SQL_INJECTION_VULNERABILITY,Sql_injection,Sql_injection_vulnerability,access_anomaly,sql_injection,sql_injection_vulnerability}"
    remedy   = "Spell it as one of `Sql_Injection`, `Sql_Injection_Vulnerability`, `Access_Anomaly`."
  }

  advise {
    set      = "threat_detection_policy.email_account_admins"
    matching = "{DISABLED,ENABLED,disabled,enabled}"
    remedy   = "Spell it as one of `Disabled`, `Enabled`."
  }

  advise {
    set      = "threat_detection_policy.state"
    matching = "{DISABLED,ENABLED,NEW,disabled,enabled,new}"
    remedy   = "Spell it as one of `Disabled`, `Enabled`, `New`."
  }
}

rule "sql-managed-instance-case" {
  resource = "azurerm_sql_managed_instance"
  why      = "These values are now case-sensitive."

  advise {
    set      = "license_type"
    matching = "{BASEPRICE,Baseprice,LICENSEINCLUDED,Licenseincluded,baseprice,licenseincluded}"
    remedy   = "Spell it as one of `LicenseIncluded`, `BasePrice`."
  }
}

rule "sql-server-case" {
  resource = "azurerm_sql_server"
  why      = "These values are now case-sensitive."

  advise {
    set      = "threat_detection_policy.disabled_alerts"
    matching = "{ACCESS_ANOMALY,Access_anomaly,DATA_EXFILTRATION,Data_exfiltration,SQL_INJECTION,SQL_INJECTION_VULNERABILITY,Sql_injection,Sql_injection_vulnerability,UNSAFE_ACTION,Unsafe_action,access_anomaly,data_exfiltration,sql_injection,sql_injection_vulnerability,unsafe_action}"
    remedy   = <<-TEXT
      Spell it as one of `Sql_Injection`, `Sql_Injection_Vulnerability`, `Access_Anomaly`, `Data_Exfiltration`,
      `Unsafe_Action`.
    TEXT
  }

  advise {
    set      = "threat_detection_policy.state"
    matching = "{DISABLED,ENABLED,NEW,disabled,enabled,new}"
    remedy   = "Spell it as one of `Disabled`, `Enabled`, `New`."
  }
}

rule "storage-account-case" {
  resource = "azurerm_storage_account"
  why      = "These values are now case-sensitive."

  advise {
    set      = "access_tier"
    matching = "{COOL,HOT,cool,hot}"
    remedy   = "Spell it as one of `Cool`, `Hot`."
  }

  advise {
    set      = "account_kind"
    matching = "{BLOBSTORAGE,BLOCKBLOBSTORAGE,Blobstorage,Blockblobstorage,FILESTORAGE,Filestorage,STORAGE,STORAGEV2,Storagev2,blobstorage,blockblobstorage,filestorage,storage,storagev2}"
    remedy   = "Spell it as one of `Storage`, `BlobStorage`, `BlockBlobStorage`, `FileStorage`, `StorageV2`."
  }

  advise {
    set      = "account_replication_type"
    matching = "{Grs,Gzrs,Lrs,Ragrs,Ragzrs,Zrs,grs,gzrs,lrs,ragrs,ragzrs,zrs}"
    remedy   = "Spell it as one of `LRS`, `ZRS`, `GRS`, `RAGRS`, `GZRS`, `RAGZRS`."
  }

  advise {
    set      = "account_tier"
    matching = "{PREMIUM,STANDARD,premium,standard}"
    remedy   = "Spell it as one of `Standard`, `Premium`."
  }

  advise {
    set      = "network_rules.bypass"
    matching = "{AZURESERVICES,Azureservices,LOGGING,METRICS,NONE,azureservices,logging,metrics,none}"
    remedy   = "Spell it as one of `AzureServices`, `Logging`, `Metrics`, `None`."
  }
}

rule "synapse-sql-pool-security-alert-policy-case" {
  resource = "azurerm_synapse_sql_pool_security_alert_policy"
  why      = "These values are now case-sensitive."

  advise {
    set      = "policy_state"
    matching = "{DISABLED,ENABLED,NEW,disabled,enabled,new}"
    remedy   = "Spell it as one of `Disabled`, `Enabled`, `New`."
  }
}

rule "synapse-workspace-security-alert-policy-case" {
  resource = "azurerm_synapse_workspace_security_alert_policy"
  why      = "These values are now case-sensitive."

  advise {
    set      = "policy_state"
    matching = "{DISABLED,ENABLED,NEW,disabled,enabled,new}"
    remedy   = "Spell it as one of `Disabled`, `Enabled`, `New`."
  }
}

rule "template-deployment-case" {
  resource = "azurerm_template_deployment"
  why      = "These values are now case-sensitive."

  advise {
    set      = "deployment_mode"
    matching = "{COMPLETE,INCREMENTAL,complete,incremental}"
    remedy   = "Spell it as one of `Complete`, `Incremental`."
  }
}

rule "traffic-manager-profile-case" {
  resource = "azurerm_traffic_manager_profile"
  why      = "These values are now case-sensitive."

  advise {
    set      = "monitor_config.protocol"
    matching = "{Http,Https,Tcp,http,https,tcp}"
    remedy   = "Spell it as one of `HTTP`, `HTTPS`, `TCP`."
  }

  advise {
    set      = "profile_status"
    matching = "{DISABLED,ENABLED,disabled,enabled}"
    remedy   = "Spell it as one of `Enabled`, `Disabled`."
  }
}

rule "virtual-machine-case" {
  resource = "azurerm_virtual_machine"
  why      = "These values are now case-sensitive."

  advise {
    set      = "license_type"
    matching = "{WINDOWS_CLIENT,WINDOWS_SERVER,Windows_client,Windows_server,windows_client,windows_server}"
    remedy   = "Spell it as one of `Windows_Client`, `Windows_Server`."
  }

  advise {
    set      = "os_profile_windows_config.winrm.protocol"
    matching = "{Http,Https,http,https}"
    remedy   = "Spell it as one of `HTTP`, `HTTPS`."
  }

  advise {
    set      = "storage_data_disk.managed_disk_type"
    matching = "{PREMIUM_LRS,Premium_lrs,STANDARDSSD_LRS,STANDARD_LRS,Standard_lrs,Standardssd_lrs,ULTRASSD_LRS,Ultrassd_lrs,premium_lrs,standard_lrs,standardssd_lrs,ultrassd_lrs}"
    remedy   = "Spell it as one of `Premium_LRS`, `Standard_LRS`, `StandardSSD_LRS`, `UltraSSD_LRS`."
  }

  advise {
    set      = "storage_os_disk.managed_disk_type"
    matching = "{PREMIUM_LRS,Premium_lrs,STANDARDSSD_LRS,STANDARD_LRS,Standard_lrs,Standardssd_lrs,premium_lrs,standard_lrs,standardssd_lrs}"
    remedy   = "Spell it as one of `Premium_LRS`, `Standard_LRS`, `StandardSSD_LRS`."
  }

  advise {
    set      = "storage_os_disk.os_type"
    matching = "{LINUX,WINDOWS,linux,windows}"
    remedy   = "Spell it as one of `Linux`, `Windows`."
  }
}

rule "virtual-machine-data-disk-attachment-case" {
  resource = "azurerm_virtual_machine_data_disk_attachment"
  why      = "These values are now case-sensitive."

  advise {
    set      = "caching"
    matching = "{NONE,READONLY,READWRITE,Readonly,Readwrite,none,readonly,readwrite}"
    remedy   = "Spell it as one of `None`, `ReadOnly`, `ReadWrite`."
  }

  advise {
    set      = "create_option"
    matching = "{ATTACH,EMPTY,attach,empty}"
    remedy   = "Spell it as one of `Attach`, `Empty`."
  }
}

rule "virtual-machine-scale-set-case" {
  resource = "azurerm_virtual_machine_scale_set"
  why      = "These values are now case-sensitive."

  advise {
    set      = "license_type"
    matching = "{WINDOWS_CLIENT,WINDOWS_SERVER,Windows_client,Windows_server,windows_client,windows_server}"
    remedy   = "Spell it as one of `Windows_Client`, `Windows_Server`."
  }

  advise {
    set      = "priority"
    matching = "{LOW,REGULAR,low,regular}"
    remedy   = "Spell it as one of `Low`, `Regular`."
  }

  advise {
    set      = "storage_profile_data_disk.managed_disk_type"
    matching = "{PREMIUM_LRS,Premium_lrs,STANDARDSSD_LRS,STANDARD_LRS,Standard_lrs,Standardssd_lrs,premium_lrs,standard_lrs,standardssd_lrs}"
    remedy   = "Spell it as one of `Premium_LRS`, `Standard_LRS`, `StandardSSD_LRS`."
  }

  advise {
    set      = "storage_profile_os_disk.managed_disk_type"
    matching = "{PREMIUM_LRS,Premium_lrs,STANDARDSSD_LRS,STANDARD_LRS,Standard_lrs,Standardssd_lrs,premium_lrs,standard_lrs,standardssd_lrs}"
    remedy   = "Spell it as one of `Premium_LRS`, `Standard_LRS`, `StandardSSD_LRS`."
  }

  advise {
    set      = "upgrade_policy_mode"
    matching = "{AUTOMATIC,MANUAL,ROLLING,automatic,manual,rolling}"
    remedy   = "Spell it as one of `Automatic`, `Manual`, `Rolling`."
  }
}

rule "virtual-network-gateway-case" {
  resource = "azurerm_virtual_network_gateway"
  why      = "These values are now case-sensitive."

  advise {
    set      = "type"
    matching = "{EXPRESSROUTE,Expressroute,VPN,expressroute,vpn}"
    remedy   = "Spell it as one of `ExpressRoute`, `Vpn`."
  }

  advise {
    set      = "vpn_client_configuration.vpn_client_protocols"
    matching = "{IKEV2,Ikev2,OPENVPN,Openvpn,Sstp,ikev2,openvpn,sstp}"
    remedy   = "Spell it as one of `IkeV2`, `OpenVPN`, `SSTP`."
  }

  advise {
    set      = "vpn_type"
    matching = "{POLICYBASED,Policybased,ROUTEBASED,Routebased,policybased,routebased}"
    remedy   = "Spell it as one of `RouteBased`, `PolicyBased`."
  }
}

rule "virtual-network-gateway-connection-case" {
  resource = "azurerm_virtual_network_gateway_connection"
  why      = "These values are now case-sensitive."

  advise {
    set      = "ipsec_policy.dh_group"
    matching = "{DHGROUP1,DHGROUP14,DHGROUP2,DHGROUP2048,DHGROUP24,Dhgroup1,Dhgroup14,Dhgroup2,Dhgroup2048,Dhgroup24,Ecp256,Ecp384,NONE,dhgroup1,dhgroup14,dhgroup2,dhgroup2048,dhgroup24,ecp256,ecp384,none}"
    remedy   = <<-TEXT
      Spell it as one of `DHGroup1`, `DHGroup14`, `DHGroup2`, `DHGroup2048`, `DHGroup24`, `ECP256`, `ECP384`, `None`.
    TEXT
  }

  advise {
    set      = "ipsec_policy.ike_encryption"
    matching = "{Aes128,Aes192,Aes256,Des,Des3,Gcmaes128,Gcmaes256,aes128,aes192,aes256,des,des3,gcmaes128,gcmaes256}"
    remedy   = "Spell it as one of `AES128`, `AES192`, `AES256`, `DES`, `DES3`, `GCMAES128`, `GCMAES256`."
  }

  advise {
    set      = "ipsec_policy.ike_integrity"
    matching = "{Gcmaes128,Gcmaes256,Md5,Sha1,Sha256,Sha384,gcmaes128,gcmaes256,md5,sha1,sha256,sha384}"
    remedy   = "Spell it as one of `GCMAES128`, `GCMAES256`, `MD5`, `SHA1`, `SHA256`, `SHA384`."
  }

  advise {
    set      = "ipsec_policy.ipsec_encryption"
    matching = "{Aes128,Aes192,Aes256,Des,Des3,Gcmaes128,Gcmaes192,Gcmaes256,NONE,aes128,aes192,aes256,des,des3,gcmaes128,gcmaes192,gcmaes256,none}"
    remedy   = <<-TEXT
      Spell it as one of `AES128`, `AES192`, `AES256`, `DES`, `DES3`, `GCMAES128`, `GCMAES192`, `GCMAES256`, `None`.
    TEXT
  }

  advise {
    set      = "ipsec_policy.ipsec_integrity"
    matching = "{Gcmaes128,Gcmaes192,Gcmaes256,Md5,Sha1,Sha256,gcmaes128,gcmaes192,gcmaes256,md5,sha1,sha256}"
    remedy   = "Spell it as one of `GCMAES128`, `GCMAES192`, `GCMAES256`, `MD5`, `SHA1`, `SHA256`."
  }

  advise {
    set      = "ipsec_policy.pfs_group"
    matching = "{Ecp256,Ecp384,NONE,Pfs1,Pfs14,Pfs2,Pfs2048,Pfs24,Pfsmm,ecp256,ecp384,none,pfs1,pfs14,pfs2,pfs2048,pfs24,pfsmm}"
    remedy   = "Spell it as one of `ECP256`, `ECP384`, `None`, `PFS1`, `PFS14`, `PFS2`, `PFS2048`, `PFS24`, `PFSMM`."
  }

  advise {
    set      = "type"
    matching = "{EXPRESSROUTE,Expressroute,IPSEC,Ipsec,VNET2VNET,Vnet2vnet,expressroute,ipsec,vnet2vnet}"
    remedy   = "Spell it as one of `ExpressRoute`, `IPsec`, `Vnet2Vnet`."
  }
}
