variable "name" {}
variable "namespace" {}

locals { labels = tomap({ app = var.name }) }

resource "kubernetes_manifest" "deployment" {
  manifest = {
    apiVersion = "apps/v1"
    kind       = "Deployment"
    metadata   = { name = var.name, namespace = var.namespace, labels = local.labels }
    spec = {
      selector = { matchLabels = local.labels }
      template = {
        metadata = { labels = local.labels }
        spec     = { containers = [{ name = "app", image = "app:1" }] }
      }
    }
  }
}

resource "kubernetes_manifest" "routes" {
  for_each = toset(["internal"])
  manifest = {
    apiVersion = "networking.istio.io/v1beta1"
    kind       = "VirtualService"
    metadata   = { name = "${var.name}-${each.key}", namespace = var.namespace }
    spec = {
      hosts = [var.name]
      http  = [{ route = [{ destination = { host = var.name } }] }]
    }
  }
}
