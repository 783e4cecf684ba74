//! moto on loopback, in place of AWS.

use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use super::{Project, Ran, eventually, free_port, tool};

/// Those that every release of the provider from 3.x on has an endpoint for.
const SERVICES: &str = "cloudwatch cloudwatchlogs dynamodb ec2 ecr iam kms lambda rds route53 s3 s3control \
    secretsmanager sns sqs ssm sts";

pub struct Moto {
    pub url: String,
    process: Child,
}

impl Moto {
    pub async fn start() -> Self {
        let (port, mut command) = (free_port(), Command::new(tool("bin/moto_server")));
        command.args(["-H", "127.0.0.1", "-p", &port.to_string()]).env_clear().env("AWS_EC2_METADATA_DISABLED", "true");
        let process = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let moto = Self { url: format!("http://127.0.0.1:{port}"), process };
        eventually("moto", async || TcpStream::connect(("127.0.0.1", port)).ok()).await;
        moto
    }

    /// A `provider` block that is valid in that major, from 3 on.
    pub fn provider(&self, major: u32) -> String {
        let path_style = if major < 4 { "s3_force_path_style" } else { "s3_use_path_style" };
        let endpoints: String =
            SERVICES.split_whitespace().map(|service| format!("    {service} = {:?}\n", self.url)).collect();
        format!(
            "provider \"aws\" {{\n  region = \"us-east-1\"\n  max_retries = 1\n  skip_metadata_api_check = true\n  \
             {path_style} = true\n  endpoints {{\n{endpoints}  }}\n}}\n"
        )
    }

    /// The credentials. As the proxy, moto also gets what is meant for any other host: S3 Control puts the account's
    /// number before the endpoint's.
    pub fn env(&self) -> [(&'static str, &str); 6] {
        [
            ("AWS_ACCESS_KEY_ID", "moto-access-key"),
            ("AWS_SECRET_ACCESS_KEY", "moto-secret-key"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
            ("AWS_ENDPOINT_URL", &self.url),
            ("HTTP_PROXY", &self.url),
            ("HTTPS_PROXY", &self.url),
        ]
    }

    #[track_caller]
    pub fn terraform(&self, project: &Project, arguments: &str) -> Ran {
        let mut command = project.command(tool("bin/terraform"));
        Ran::of(command.args(arguments.split_whitespace()).envs(self.env()).env("TF_CLI_ARGS", "-no-color")).exits(0)
    }

    pub fn apply(&self, project: &Project) {
        self.terraform(project, "init -upgrade");
        self.terraform(project, "apply -auto-approve");
    }

    /// The output of `show -json`, for a refreshed plan on the newest releases that the code allows.
    pub fn plan(&self, project: &Project) -> Ran {
        self.terraform(project, "init -upgrade");
        self.terraform(project, "plan -out=.terraform/plan");
        self.terraform(project, "show -json .terraform/plan")
    }
}

impl Drop for Moto {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
