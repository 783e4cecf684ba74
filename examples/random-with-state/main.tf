terraform {
  required_providers {
    random = {
      source  = "hashicorp/random"
      version = "~> 3.1.0"
    }
  }
}

resource "random_pet" "server" {
  length = 2
}

resource "random_id" "bucket_suffix" {
  byte_length = 4
}

output "server_name" {
  value = random_pet.server.id
}
