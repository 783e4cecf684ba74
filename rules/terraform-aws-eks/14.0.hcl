module = "terraform-aws-modules/eks/aws"
name   = "terraform-aws-eks"
since  = "14.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/CHANGELOG.md"

rule "instance-types" {
  effect = "replaces"
  why    = "A managed node group's `instance_type` is now the list `instance_types`. The old name is ignored."
  risk   = "A group without a `name` gets a new random one, and is replaced. Set `name` to the one in the state."
  inside = ["node_groups.*", "node_groups_defaults"]

  rename "instance_type" {
    to    = "instance_types"
    value = [old]
  }
}
