variable "name" {
  type = string
}

resource "aws_s3_bucket" "this" {
  bucket = var.name
  acl    = "public-read"

  website {
    index_document = "index.html"
    error_document = "404.html"
  }
}

output "endpoint" {
  value = aws_s3_bucket.this.website_endpoint
}
