<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/spanlight/Spanlight">
    <file preprocess="xml-stripblanks">sl-window.ui</file>
    <file preprocess="xml-stripblanks">sl-shortcuts.ui</file>
    <file preprocess="xml-stripblanks">sl-boot-panel.ui</file>
    <file preprocess="xml-stripblanks">sl-events-view.ui</file>
    <file preprocess="xml-stripblanks">sl-flame-view.ui</file>
    <file preprocess="xml-stripblanks">sl-search-bar.ui</file>
    <file preprocess="xml-stripblanks">sl-trace-view.ui</file>
    <file>style.css</file>
    <file>colours-dark.css</file>
    <file>colours-high-contrast.css</file>
  </gresource>
  <gresource prefix="/org/spanlight/Spanlight/icons/scalable/actions">
    <file>spanlight-compare-symbolic.svg</file>
    <file>spanlight-events-symbolic.svg</file>
    <file>spanlight-flame-symbolic.svg</file>
    <file>spanlight-timeline-symbolic.svg</file>
    <file>spanlight-workloads-symbolic.svg</file>
  </gresource>
  <gresource prefix="/org/spanlight/Spanlight/icons/scalable/apps">
    <file>org.spanlight.Spanlight.svg</file>
  </gresource>
</gresources>
