terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = ">= 2.9"
    }
  }
}

variable "name" {
  type = string
}

variable "chart" {
  type = string
}

variable "settings" {
  type = map(string)
}

resource "helm_release" "this" {
  name  = var.name
  chart = var.chart

  # Two, so that a node can be drained.
  set {
    name  = "replicas"
    value = 2
  }

  dynamic "set" {
    for_each = var.settings
    content {
      name  = "settings.${set.key}"
      value = set.value
    }
  }
}

output "revision" {
  value = helm_release.this.metadata[0].revision
}
