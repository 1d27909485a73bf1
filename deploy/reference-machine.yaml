AWSTemplateFormatVersion: "2010-09-09"
Description: >-
  The machine of Weighbridge's c5a.2xlarge hardware profile, reachable over ssh.
  It is billed until the stack is deleted.

Parameters:
  KeyName:
    Type: AWS::EC2::KeyPair::KeyName
    Description: The key pair for logging in as ubuntu.
  SshSource:
    Type: String
    Description: The addresses that may connect, such as 203.0.113.7/32.
    AllowedPattern: '^(\d{1,3}\.){3}\d{1,3}/([1-9]|[12]\d|3[0-2])$'
    ConstraintDescription: must be an IPv4 range, and not every address
  VpcId:
    Type: AWS::EC2::VPC::Id
  SubnetId:
    Type: AWS::EC2::Subnet::Id
    Description: A public subnet of that VPC, in a zone that offers c5a instances.
  ImageId:
    Type: AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>
    Description: >-
      The SSM parameter that names the image. The profile records Ubuntu 20.04, whose glibc is
      too old for a binary built on a current system.
    Default: /aws/service/canonical/ubuntu/server/24.04/stable/current/amd64/hvm/ebs-gp3/ami-id

Resources:
  SecurityGroup:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: ssh to the Weighbridge reference machine
      VpcId: !Ref VpcId
      SecurityGroupIngress:
        - IpProtocol: tcp
          FromPort: 22
          ToPort: 22
          CidrIp: !Ref SshSource

  Machine:
    Type: AWS::EC2::Instance
    Properties:
      InstanceType: c5a.2xlarge
      ImageId: !Ref ImageId
      KeyName: !Ref KeyName
      BlockDeviceMappings:
        - DeviceName: /dev/sda1
          Ebs:
            VolumeType: gp2
            VolumeSize: 100
            DeleteOnTermination: true
      NetworkInterfaces:
        - DeviceIndex: "0"
          SubnetId: !Ref SubnetId
          AssociatePublicIpAddress: true
          GroupSet: [!Ref SecurityGroup]
      # An automatic upgrade during a run would cause CPU and disk contention.
      UserData:
        Fn::Base64: |
          #!/bin/sh
          systemctl disable --now apt-daily.timer apt-daily-upgrade.timer
      Tags:
        - Key: Name
          Value: weighbridge-reference

Outputs:
  Host:
    Description: The argument for scripts/run-on-reference.
    Value: !Sub ubuntu@${Machine.PublicIp}
