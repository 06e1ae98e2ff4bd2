"""The stand-in alicloud provider, with meshes that also report their API server's endpoints."""

import sys
from pathlib import Path

from tests.ack import stand_in
from tests.ack.stand_in.cloud import Cloud


class MeshCloud(Cloud):
    def _read_service_mesh_service_meshes(self, query):
        found = super()._read_service_mesh_service_meshes(query)
        urls = self._connections()
        for mesh in found["meshes"]:
            is_public = self.get(mesh["id"])["load_balancer"][0]["api_server_public_eip"]
            mesh["endpoints"] = [
                {
                    "intranet_api_server_endpoint": urls["api_server_intranet"],
                    "public_api_server_endpoint": urls["api_server_internet"] if is_public else "",
                }
            ]
        return found


def install(sandbox):
    cloud = stand_in.install(sandbox)
    launcher = sandbox.terraform.folder / "alicloud-stand-in"
    launcher.write_text(launcher.read_text().replace("tests.ack.stand_in.plugin", __name__))
    return cloud


if __name__ == "__main__":
    from tests.ack.stand_in.plugin import serve

    serve(MeshCloud(Path(sys.argv[1]), Path(sys.argv[2])))
