# For a Prometheus on the network capsight_default. The proxy does not pass /api/metrics on.
scrape_configs:
  - job_name: capsight
    scrape_interval: 30s
    metrics_path: /api/metrics
    authorization:
      credentials_file: /etc/prometheus/capsight-token # An administrator's API token.
    static_configs:
      - targets: ["api:8765"]
