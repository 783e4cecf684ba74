module = "terraform-aws-modules/security-group/aws"
name   = "terraform-aws-security-group"
since  = "4.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-security-group/blob/master/CHANGELOG.md"

rule "named-rules-4" {
  why     = "The module knows more rules by name. Those that it knew keep their ports."
  differs = ["var.rules", "var.auto_groups"]
}

rule "consul" {
  since  = "4.7.0"
  effect = "none"
  why    = "The rules `consul-webui-tcp` and `consul-cli-rpc-tcp` are gone."

  advise {
    set      = ["{ingress,egress}_rules"]
    matching = "consul-{webui,cli-rpc}-tcp"
    remedy   = "For the web UI, use `consul-webui-http-tcp`. Give port 8400 a rule of its own if you need it."
  }
}
