module = "terraform-google-modules/project-factory/google//modules/{project_services,shared_vpc_access,budget,app_engine,fabric-project,quota_manager,essential_contacts}"
name   = "terraform-google-project-factory"
since  = "9.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-project-factory/blob/main/docs/upgrading_to_project_factory_v9.0.md"
