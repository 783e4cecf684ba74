# Checked against the schemas of 3.1.0 and 4.3.0, and by planning on the one what the other had applied.
provider = "hashicorp/tls"
since    = "4.0.0"
guide    = "https://github.com/hashicorp/terraform-provider-tls/blob/v4.0.0/CHANGELOG.md"

steps = [
  "The first plan updates keys and certificates in place, to store what version 3 left out. It should replace none.",
]

recommended "4.0.4" {
  why = "Earlier 4.0 releases replace some certificates without cause, and fail under Terraform 1.3 and later."
}

rule "key-algorithm" {
  resource = "tls_{cert_request,locally_signed_cert,self_signed_cert}"
  why      = "A key's algorithm is now read from the key, and can no longer be set."

  remove {
    arguments      = ["key_algorithm", "ca_key_algorithm"]
    stays_readable = true
    reason         = "the provider reads it from the key"
  }
}

rule "allowed-uses" {
  resource = "tls_{locally_signed_cert,self_signed_cert}"
  why      = "A use that the provider does not know was ignored, and is now an error."

  advise {
    set = "allowed_uses"
    when = length([
      for use in old.allowed_uses : use if !contains([
        "any_extended", "cert_signing", "client_auth", "code_signing", "content_commitment", "crl_signing",
        "data_encipherment", "decipher_only", "digital_signature", "email_protection", "encipher_only",
        "ipsec_end_system", "ipsec_tunnel", "ipsec_user", "key_agreement", "key_encipherment",
        "microsoft_commercial_code_signing", "microsoft_kernel_code_signing", "microsoft_server_gated_crypto",
        "netscape_server_gated_crypto", "ocsp_signing", "server_auth", "timestamping",
      ], use)
    ]) > 0
    matching = "*"
    remedy   = "Take the unknown use out. That makes a new certificate, unless `allowed_uses` is in `ignore_changes`."
  }
}

rule "keys-in-state" {
  resource = "tls_{cert_request,locally_signed_cert,self_signed_cert}"
  why      = "The keys and certificates that a resource is given were stored as hashes, and are now stored as they are."

  advise {
    read        = ["private_key_pem", "ca_private_key_pem", "ca_cert_pem"]
    stays_valid = true
    outcome     = "note"
    remedy      = "It could be a hash, and is now the PEM text itself. Check that it may go where this sends it."
  }
}
