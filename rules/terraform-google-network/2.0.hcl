module = "terraform-google-modules/network/google"
name   = "terraform-google-network"
since  = "2.0.0"
guide  = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/docs/upgrading_to_v2.0.md"

rule "network-address" {
  why = "The network now lies in a nested module, and is always created."

  remove {
    arguments = "create_network"
    values    = [true]
    otherwise = "The module would create a network of this name. Call `//modules/subnets` and `//modules/routes` in its place, and move the subnets and routes there."
    reason    = "the module always creates the network"
  }

  moved {
    from      = "google_compute_network.network[0]"
    to        = "module.vpc.google_compute_network.network"
    when      = coalesce(old.create_network, true)
    otherwise = "Before the apply, move `google_compute_network.network[0]` in the state to `module.vpc.google_compute_network.network`. Otherwise the network is destroyed."
  }

  moved {
    from      = "google_compute_shared_vpc_host_project.shared_vpc_host"
    to        = "module.vpc.google_compute_shared_vpc_host_project.shared_vpc_host"
    when      = old.shared_vpc_host
    otherwise = "Before the apply, move `google_compute_shared_vpc_host_project.shared_vpc_host` in the state into `module.vpc`. Otherwise the project stops being a host."
  }
}

rule "subnet-addresses" {
  why       = "Subnets now lie in a nested module, and are kept by their region and name."
  inside    = "subnets.*"
  otherwise = "Before the apply, move each `google_compute_subnetwork.subnetwork[POSITION]` in the state to `module.subnets.google_compute_subnetwork.subnetwork[\"REGION/NAME\"]`. Otherwise every subnet is destroyed."

  moved {
    from      = "google_compute_subnetwork.subnetwork[${key}]"
    to        = "module.subnets.google_compute_subnetwork.subnetwork[\"${old.subnet_region}/${old.subnet_name}\"]"
    otherwise = "Before the apply, move each `google_compute_subnetwork.subnetwork[POSITION]` in the state to `module.subnets.google_compute_subnetwork.subnetwork[\"REGION/NAME\"]`. Otherwise every subnet is destroyed."
  }
}

rule "route-addresses" {
  why       = "Routes now lie in a nested module, and are kept by their name."
  inside    = "routes.*"
  otherwise = "Before the apply, move each `google_compute_route.route[POSITION]` in the state to `module.routes.google_compute_route.route[\"NAME\"]`. Otherwise every route is destroyed."

  moved {
    from      = "google_compute_route.route[${key}]"
    to        = "module.routes.google_compute_route.route[\"${written(old.name) ? old.name : "${lower(call.network_name)}-route-${key}"}\"]"
    otherwise = "Before the apply, move each `google_compute_route.route[POSITION]` in the state to `module.routes.google_compute_route.route[\"NAME\"]`. Otherwise every route is destroyed."
  }
}

rule "output-names" {
  why    = "Two outputs have other names."
  effect = "none"

  redirect "routes" { to = new.route_names }

  advise {
    read        = "svpc_host_project_id"
    outcome     = "manual"
    stays_valid = true
    remedy      = "Read `project_id`. It is no longer empty for a project that is not a host."
  }
}

rule "output-order" {
  why    = "The lists of subnets are now sorted by region and name. They had the order of the input."
  effect = "replaces"

  advise {
    read        = "subnets_{names,ips,self_links,regions,private_access,flow_logs,secondary_ranges}"
    by_position = true
    when        = length(old.subnets) > 1
    stays_valid = true
    remedy      = "Read the subnet from the output `subnets`, by `\"REGION/NAME\"`. A position may now mean another subnet."
  }
}
