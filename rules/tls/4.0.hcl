# Checked against the schemas of 3.1.0 and 4.3.0, and by planning on 4.0.4 and 4.3.0 what 2.2.0 and 3.1.0 had applied.
provider = "hashicorp/tls"
since    = "4.0.0"
guide    = "https://github.com/hashicorp/terraform-provider-tls/blob/v4.0.0/CHANGELOG.md"

steps = [
  {
    text    = "Read the plan for certificates that are replaced: a new authority is one that nobody trusts yet. Private keys stay."
    if_used = "tls_{cert_request,locally_signed_cert,self_signed_cert}"
  },
]

recommended "4.0.4" {
  why = "Earlier 4.0 releases replace some certificates without cause, and fail under Terraform 1.3 and later."
}

rule "key-algorithm" {
  resource = "tls_{cert_request,locally_signed_cert,self_signed_cert}"
  why      = "A key's algorithm is now read from the key, and can no longer be set."

  # Only in the plan of a new certificate, which version 3 also took to be ready for renewal.
  differs = ["key_algorithm", "ca_key_algorithm", "ready_for_renewal"]

  remove {
    arguments      = ["key_algorithm", "ca_key_algorithm"]
    stays_readable = true
    reason         = "the provider reads it from the key"
  }
}

# No argument prevents this, and nor does `ignore_changes`.
rule "reissued-certificate" {
  resource = "tls_{locally_signed_cert,self_signed_cert}"
  why      = <<-TEXT
    Version 3 stored nothing for flags such as `is_ca_certificate` where they were not set. Releases after 4.0.4 take
    their default for a change, and issue the certificate anew.
  TEXT
  effect   = "replaces"
  differs  = ["is_ca_certificate", "set_authority_key_id", "set_subject_key_id"]

  advise {
    declared    = true
    stays_valid = true
    remedy      = "To keep the certificate, upgrade to exactly 4.0.4 first (`--to 4.0.4`), and apply that in every workspace."
  }
}

# Not pinned: with `""` in the code, the next certificate would have an empty country, organization and so on.
rule "empty-subject-fields" {
  resource = "tls_{cert_request,self_signed_cert}"
  why      = <<-TEXT
    Version 3 stored an empty string for each field that a `subject` left out. Version 4 takes that for a change, and
    makes the request or the certificate anew.
  TEXT
  effect   = "replaces"

  advise {
    unset       = "subject.{common_name,country,locality,organization,organizational_unit,postal_code,province,serial_number}"
    stays_valid = true
    remedy      = "To keep it, put `subject` in `ignore_changes` until it is next renewed."
  }
}

rule "allowed-uses" {
  resource = "tls_{locally_signed_cert,self_signed_cert}"
  why      = "A use that the provider does not know was ignored, and is now an error."
  effect   = "none"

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
    matching    = "*"
    stays_valid = true
    outcome     = "manual"
    remedy      = "Take out any use that the provider's documentation does not list. That makes a new certificate, unless `allowed_uses` is in `ignore_changes`."
  }
}

rule "keys-in-state" {
  resource = "tls_{cert_request,locally_signed_cert,self_signed_cert}"
  why      = "The keys and certificates that a resource is given were stored as hashes, and are now stored as they are."
  effect   = "changes_access"

  advise {
    read        = ["private_key_pem", "ca_private_key_pem", "ca_cert_pem"]
    stays_valid = true
    remedy      = "It could be a hash, and is now the PEM text itself. Check that it may go where this sends it."
  }
}
