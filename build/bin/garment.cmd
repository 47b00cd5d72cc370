@echo off
"%~dp0..\resources\cli\node.exe" "%~dp0..\resources\cli\out\main\cli.js" %*
