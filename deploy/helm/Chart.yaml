apiVersion: v2
name: regrade
description: Upgrades Terraform and OpenTofu providers, with web and workers scaled apart
version: 0.1.0
appVersion: 0.1.0
# For the sleep before a web pod stops.
kubeVersion: ">=1.30.0-0"
