module = "github.com/acme/terraform-network"
name   = "network"
since  = "2.0.0"

rule "cidr" {
  why = "The input `cidr` is now the list `cidr_blocks`."

  rename "cidr" {
    to    = "cidr_blocks"
    value = [old]
  }
}

rule "subnet-ids" {
  why = "The output `subnet_ids` moved into `private`."

  redirect "subnet_ids" {
    to = new.private.ids
  }
}

rule "flow-logs" {
  why = "Flow logs are now on by default."

  pin "flow_logs" {
    value = false
  }
}
