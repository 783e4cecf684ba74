"""An installed binary must hold its rules, migrations, templates and assets. `scripts/test-install` runs this."""

import urllib.request

from rig import open_rig
from rig.gitea import Gitea
from rig.process import eventually
from rig.service import ADMIN_TOKEN, Service

CODE = """terraform {
  required_providers {
    helm = {
      source  = "hashicorp/helm"
      version = "~> 2.17"
    }
  }
}

resource "helm_release" "web" {
  name  = "web"
  chart = "./chart"

  set {
    name  = "replicas"
    value = 2
  }
}
"""


def main() -> None:
    with open_rig() as rig:
        gitea = Gitea(rig)
        gitea.create(["infra"], {"main.tf": CODE})
        service = Service(rig, f'[proof]\nlevel = "validate"\n{gitea.forge_table()}')
        service.start()
        [pull] = eventually("a pull request", lambda: gitea.pulls("infra"))
        code = gitea.file("infra", pull["head"]["ref"], "main.tf")
        assert "set = [" in code and '"~> 3.1"' in code, code
        assert pull["body"].startswith("**Valid"), pull["body"]
        for path, part in [("repositories", "acme/infra"), ("assets/base.css", "body"), ("assets/icon.svg", "<svg")]:
            request = urllib.request.Request(f"{service.url}/{path}", None, {"Authorization": f"Bearer {ADMIN_TOKEN}"})
            assert part in urllib.request.urlopen(request).read().decode(), path
        print(f"opened “{pull['title']}”")


if __name__ == "__main__":
    main()
