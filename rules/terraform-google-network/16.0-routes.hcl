module = [
  "terraform-google-modules/network/google",
  "terraform-google-modules/network/google//modules/routes{,-beta}",
]

name  = "terraform-google-network"
since = "16.0.0"
guide = "https://github.com/terraform-google-modules/terraform-google-network/blob/main/CHANGELOG.md"

rule "route-tags" {
  why       = "A route's `tags` are now a list, where they were a text with commas."
  inside    = "routes.*"
  otherwise = "Turn the `tags` of each route into a list. Give a route without a `name` the one that it has in the state."

  rewrite {
    takes = "tags"
    when  = written(old.tags) && !is_list(old.tags)

    write {
      tags = compact(split(",", old.tags))
    }
  }
}

rule "route-names" {
  why       = "A route now needs a `name`. It was made from that of the network and the position of the route."
  inside    = "routes.*"
  otherwise = "Turn the `tags` of each route into a list. Give a route without a `name` the one that it has in the state."

  fill "name" {
    value     = "${lower(call.network_name)}-route-${key}"
    otherwise = "Give it the name that it has in the state. Otherwise it is replaced."
  }
}
