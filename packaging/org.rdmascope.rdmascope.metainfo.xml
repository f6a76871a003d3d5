<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.rdmascope.rdmascope</id>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <name>rdmascope</name>
  <summary>Viewer for Linux RDMA traces and kernel logs</summary>
  <description>
    <p>
      rdmascope opens a kernel trace or log, or captures live, and says what went wrong first. It shows each completion
      queue's posts and completions, each memory region's life, RPCs across two hosts, and hfi1 PSN and flow state,
      with every status in words.
    </p>
  </description>
  <launchable type="desktop-id">org.rdmascope.rdmascope.desktop</launchable>
  <provides>
    <binary>rdmascope</binary>
    <mediatype>application/x-rdmascope-case</mediatype>
    <mediatype>application/x-trace-cmd-data</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.1.0" date="2026-12-25"/>
  </releases>
</component>
