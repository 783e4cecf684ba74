module = "terraform-aws-modules/eks/aws//modules/{eks,self}-managed-node-group"
name   = "terraform-aws-eks"
since  = "19.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/docs/UPGRADE-19.0.md"

rule "group-module-security-group" {
  why    = "A node group no longer has a security group of its own."
  effect = "disrupts"

  advise {
    declared    = true
    when        = coalesce(old.create, true) && coalesce(old.create_security_group, true)
    stays_valid = true
    remedy      = "The group is destroyed, and the nodes are replaced to leave it. Move its rules to a group in `vpc_security_group_ids`. Apply `create_security_group = false` on 18 first, since EC2 cannot delete a group that is in use."
  }

  remove {
    arguments = [
      "create_security_group",
      "cluster_security_group_id",
      "security_group_name",
      "security_group_use_name_prefix",
      "security_group_description",
      "security_group_tags",
      "vpc_id",
    ]
    reason = "the module has no security group of its own"
  }

  remove {
    arguments  = "security_group_rules"
    only_empty = true
    otherwise  = "Move these rules to a group in `vpc_security_group_ids`."
  }

  differs = ["aws_security_group{,_rule}.this"]
}
