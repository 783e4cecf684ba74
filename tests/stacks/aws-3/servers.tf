resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "main" {
  count = 2

  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.0.${count.index}.0/24"
  availability_zone = ["us-east-1a", "us-east-1b"][count.index]
}

resource "aws_instance" "app" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  subnet_id     = aws_subnet.main[0].id
  private_ip    = ""
}

resource "aws_eip" "app" {
  vpc      = true
  instance = aws_instance.app.id
}

resource "aws_db_instance" "main" {
  identifier          = "stack"
  name                = "shop"
  engine              = "postgres"
  instance_class      = "db.t3.micro"
  allocated_storage   = 20
  username            = "shop"
  password            = "not-a-secret"
  skip_final_snapshot = true
}

resource "aws_ssm_parameter" "database" {
  name  = "/stack/database"
  type  = "String"
  value = aws_db_instance.main.id
}
