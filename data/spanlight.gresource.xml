<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/spanlight/Spanlight">
    <file preprocess="xml-stripblanks">sl-window.ui</file>
    <file preprocess="xml-stripblanks">sl-shortcuts.ui</file>
    <file alias="sl-boot-panel.ui" preprocess="xml-stripblanks">boot/sl-boot-panel.ui</file>
    <file alias="sl-events-view.ui" preprocess="xml-stripblanks">events/sl-events-view.ui</file>
    <file alias="sl-flame-view.ui" preprocess="xml-stripblanks">flame/sl-flame-view.ui</file>
    <file alias="sl-search-bar.ui" preprocess="xml-stripblanks">search/sl-search-bar.ui</file>
    <file alias="sl-trace-view.ui" preprocess="xml-stripblanks">shell/sl-trace-view.ui</file>
    <file>style.css</file>
    <file>colours-dark.css</file>
    <file>colours-high-contrast.css</file>
  </gresource>
  <gresource prefix="/org/spanlight/Spanlight/icons/scalable/actions">
    <file>spanlight-compare-symbolic.svg</file>
    <file>spanlight-events-symbolic.svg</file>
    <file>spanlight-flame-symbolic.svg</file>
    <file>spanlight-overview-symbolic.svg</file>
    <file>spanlight-timeline-symbolic.svg</file>
    <file>spanlight-workloads-symbolic.svg</file>
  </gresource>
  <gresource prefix="/org/spanlight/Spanlight/icons/scalable/apps">
    <file>org.spanlight.Spanlight.svg</file>
  </gresource>
</gresources>
