<?xml version="1.0" encoding="UTF-8"?>
<schemalist gettext-domain="spanlight">
  <schema id="org.spanlight.Spanlight" path="/org/spanlight/Spanlight/">
    <key name="memory" type="i">
      <range min="32" max="65536"/>
      <default>128</default>
      <summary>Memory for each trace</summary>
      <description>The budget for decoded segments and the threads that decode them, in mebibytes. Until the user sets it, the budget follows the number of cores.</description>
    </key>
    <key name="source-folders" type="aay">
      <default>[]</default>
      <summary>Folders of projects</summary>
      <description>Where to look for a source file that is not at its recorded path. The newest folder comes first.</description>
    </key>
  </schema>
</schemalist>
