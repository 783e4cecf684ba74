module = "terraform-aws-modules/eks/aws//modules/karpenter"
name   = "terraform-aws-eks"
since  = "19.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-eks/blob/master/docs/UPGRADE-19.0.md"

steps = "Karpenter's four EventBridge rules get other names, and are replaced. An interruption notice in that moment is lost."
