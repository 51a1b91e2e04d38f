"""Writing a project's images, boxes and captions out for other programs."""

from capsight.services.exporting.coco import ExportReport, export_coco

__all__ = ["ExportReport", "export_coco"]
