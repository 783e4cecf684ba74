"""Generated aws code, which rules really rewrite."""

ROOT = """terraform {
  required_providers {
    aws = {
      source  = "hashicorp/aws"
      version = "~> 4.67"
    }
  }
}

provider "aws" {
  region = "eu-west-1"
}
"""

REGION = 'data "aws_region" "current" {}\n'


def service(number: int) -> str:
    """Has an argument that is replaced, one that is deleted, a block that becomes a resource, and code that stays."""
    return f"""
variable "port_{number}" {{
  description = "Where service {number} listens."
  type        = number
  default     = {1000 + number}
}}

# Partners allow this address.
resource "aws_eip" "gateway_{number}" {{
  vpc = true
}}

resource "aws_s3_bucket" "assets_{number}" {{
  bucket = "assets-{number}"

  versioning {{
    enabled = true
  }}
}}

resource "aws_vpc" "network_{number}" {{
  cidr_block         = "10.0.0.0/16"
  enable_classiclink = false
}}

resource "aws_security_group" "service_{number}" {{
  name   = "service-{number}"
  vpc_id = aws_vpc.network_{number}.id

  ingress {{
    from_port   = var.port_{number}
    to_port     = var.port_{number}
    protocol    = "tcp"
    cidr_blocks = ["${{aws_eip.gateway_{number}.public_ip}}/32"]
  }}
}}

output "bucket_{number}" {{
  value = aws_s3_bucket.assets_{number}.arn
}}
"""


def reader(number: int) -> str:
    """Reads an output of `REGION` that is renamed, through a local and directly."""
    return f"""
locals {{
  region_{number} = data.aws_region.current
}}

output "zone_{number}" {{
  value = "${{local.region_{number}.name}}-{number} in ${{data.aws_region.current.name}}"
}}
"""


def call(name: str, source: str) -> str:
    return f'\nmodule "{name}" {{\n  source = "{source}"\n}}\n'
