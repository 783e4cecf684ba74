module = "terraform-aws-modules/security-group/aws//{,modules/activemq,modules/alertmanager,modules/carbon-relay-ng,modules/cassandra,modules/consul,modules/docker-swarm,modules/elasticsearch,modules/grafana,modules/graphite-statsd,modules/http-80,modules/http-8080,modules/https-443,modules/https-8443,modules/ipsec-4500,modules/ipsec-500,modules/kafka,modules/kibana,modules/kubernetes-api,modules/ldap,modules/ldaps,modules/logstash,modules/memcached,modules/minio,modules/mongodb,modules/mssql,modules/mysql,modules/nfs,modules/nomad,modules/ntp,modules/openvpn,modules/oracle-db,modules/postgresql,modules/prometheus,modules/puppet,modules/rabbitmq,modules/rdp,modules/redis,modules/redshift,modules/solr,modules/splunk,modules/squid,modules/ssh,modules/storm,modules/web,modules/winrm,modules/zipkin,modules/zookeeper}"
name   = "terraform-aws-security-group"
since  = "4.0.0"
guide  = "https://github.com/terraform-aws-modules/terraform-aws-security-group/blob/master/CHANGELOG.md"

rule "outputs" {
  why = "The outputs have lost the prefix `this_`."

  redirect "this_security_group_description" { to = new.security_group_description }
  redirect "this_security_group_id" { to = new.security_group_id }
  redirect "this_security_group_name" { to = new.security_group_name }
  redirect "this_security_group_owner_id" { to = new.security_group_owner_id }
  redirect "this_security_group_vpc_id" { to = new.security_group_vpc_id }
}
