module = "terraform-aws-modules/security-group/aws//{,modules/activemq,modules/alertmanager,modules/carbon-relay-ng,modules/cassandra,modules/consul,modules/dax-cluster,modules/docker-swarm,modules/elasticsearch,modules/etcd,modules/grafana,modules/graphite-statsd,modules/http-80,modules/http-8080,modules/https-443,modules/https-8443,modules/ipsec-4500,modules/ipsec-500,modules/kafka,modules/kibana,modules/kubernetes-api,modules/ldap,modules/ldaps,modules/logstash,modules/loki,modules/memcached,modules/minio,modules/mongodb,modules/mssql,modules/mysql,modules/nfs,modules/nomad,modules/ntp,modules/openvpn,modules/oracle-db,modules/postgresql,modules/prometheus,modules/promtail,modules/puppet,modules/rabbitmq,modules/rdp,modules/redis,modules/redshift,modules/smtp-submission,modules/smtp,modules/smtps,modules/solr,modules/splunk,modules/squid,modules/ssh,modules/storm,modules/vault,modules/wazuh,modules/web,modules/winrm,modules/zabbix,modules/zipkin,modules/zookeeper}"
name   = "terraform-aws-security-group"
since  = "5.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-security-group/blob/master/CHANGELOG.md"

rule "named-rules-5" {
  why     = "The module knows more rules by name. Those that it knew keep their ports."
  differs = ["var.rules", "var.auto_groups"]
}

rule "prefix-lists" {
  since  = "5.2.0"
  effect = "changes_access"
  why    = "Rules with CIDR blocks no longer cover the call's prefix lists too."

  advise {
    set = "ingress_prefix_list_ids"
    when = (
      length(old.ingress_prefix_list_ids) > 0
      && (written(old.ingress_with_cidr_blocks) || written(old.computed_ingress_with_cidr_blocks))
    )
    stays_valid = true
    remedy      = <<-EOT
      The rules of `ingress_with_cidr_blocks` are replaced by ones without these prefix lists. To keep that
      access, repeat them in `ingress_with_prefix_list_ids`.
    EOT
  }

  advise {
    set = "egress_prefix_list_ids"
    when = (
      length(old.egress_prefix_list_ids) > 0
      && (written(old.egress_with_cidr_blocks) || written(old.computed_egress_with_cidr_blocks))
    )
    stays_valid = true
    remedy      = <<-EOT
      The rules of `egress_with_cidr_blocks` are replaced by ones without these prefix lists. To keep that
      access, repeat them in `egress_with_prefix_list_ids`.
    EOT
  }
}
