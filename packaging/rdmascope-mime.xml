<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-rdmascope-case">
    <comment>rdmascope case</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="rdmascope"/>
    <magic priority="80">
      <match type="string" offset="0" value="SQLite format 3">
        <match type="string" offset="68" value="RDMA"/>
      </match>
    </magic>
    <glob pattern="*.rdmadb"/>
  </mime-type>
  <mime-type type="application/x-trace-cmd-data">
    <comment>Linux kernel trace</comment>
    <magic priority="60">
      <match type="string" offset="0" value="\x17\x08\x44tracing"/>
    </magic>
  </mime-type>
</mime-info>
