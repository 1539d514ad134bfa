@echo off
rem Runs the command on Windows, from the archive or from a checkout that has been built.
setlocal
set "root=%~dp0.."
set "lib=%root%\lib"
if not exist "%lib%\fairlead-dist.jar" set "lib=%root%\dist\target\lib"
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java.exe"
"%java%" --version 2>nul | findstr /r /c:"^[a-z]* 2[5-9]" /c:"^[a-z]* [3-9][0-9]" >nul
if errorlevel 1 (
  echo Fairlead needs Java 25. Set JAVA_HOME to one. 1>&2
  exit /b 3
)
"%java%" "@%root%\dist\command.options" --enable-native-access=ALL-UNNAMED %FAIRLEAD_JAVA_OPTIONS% -cp "%lib%\*" io.fairlead.dist.Fairlead %*
exit /b %errorlevel%
