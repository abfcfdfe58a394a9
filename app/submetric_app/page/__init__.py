"""The expert's page, which `submetric study serve` starts. It needs the extra `study`."""
